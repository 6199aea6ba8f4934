from contextlib import contextmanager

from tests.webapp.hosts.phone.relays.loopback import site_with_relays
from tests.webapp.sharing.festival import play_the_week


def test_a_week_with_links_alone(new_phone, file_host):
    play_the_week(new_phone, file_host)


def test_a_week_with_a_mute_relay_and_one_that_goes_down_and_forgets(new_phone, tmp_path):
    @contextmanager
    def apart(*phones):
        relay.stop()
        yield
        relay.start()
        for phone in phones:
            phone.page.evaluate("dispatchEvent(new Event('online'))")

    with site_with_relays(tmp_path) as (host, relay):
        play_the_week(new_phone, host, in_step=True, apart=apart)
