from tests.webapp.sharing.festival import play_the_week


def test_a_week_with_links_alone(new_phone, file_host):
    play_the_week(new_phone, file_host)
