"""Double taps, and two phones at one table."""

from concurrent.futures import ThreadPoolExecutor

from tests.webapp.phone import Phone


def send_twice(phone, form):
    assert [phone.send(form).status_code for _ in range(2)] == [200, 200]


def test_every_step_of_a_round_can_be_sent_twice(app):
    phone = Phone.on_app(app)
    phone.open("/new")
    send_twice(phone, phone.form("main form", player=["Asha", "Bikash"]))
    phone.table = phone.url
    send_twice(phone, phone.form("#start"))
    send_twice(phone, phone.tiplu_form("7H"))
    for step in ("[data-wins]", "[aria-label='One more foul for Bikash']"):
        send_twice(phone, phone.form(step))
    send_twice(phone, phone.form("[data-player=Bikash] button[value=unseen]"))
    send_twice(phone, phone.upload_form("Asha", "marriage"))
    phone.tap("a[href$='add/card']")
    send_twice(phone, phone.form("button[value='7D']"))
    phone.tap("#skip")
    send_twice(phone, phone.form("#confirm"))
    send_twice(phone, phone.form("#score"))

    assert phone.totals() == {"Asha": 15 + 10 + 15, "Bikash": -40}
    assert len(phone.client.get("/backup.json").json()["evenings"]) == 1


def test_many_phones_scoring_at_once_record_one_round(app, phone):
    phone.start_round(None)
    phone.type_maal("Asha", 0)
    phone.set_status("Bikash", "unseen")
    phone.set_status("Chandra", "unseen")
    phones = [Phone.on_app(app).join(phone) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda one: one.tap("#score"), phones))
    assert phone.totals()["Asha"] == 20


def test_the_second_phone_to_edit_a_hand_is_told(phone, other):
    phone.start_round()
    phone.upload("Bikash", "doubtful")
    other.open(phone.url)
    phone.tap(".doubt button[value='8H']")

    assert other.attempt(".doubt button[value='9H']").status_code == 409
    assert "for Bikash has just been changed elsewhere" in other.refusal
    other.open()
    assert other.has(".melds [data-card='8H']")


def test_the_second_photo_of_one_hand_does_not_replace_the_first_in_silence(phone, other):
    phone.start_round()
    other.open(phone.round)
    phone.upload("Asha", "marriage")
    assert other.send(other.upload_form("Asha", "alter")).status_code == 409


def test_two_phones_enter_different_hands_without_disturbing_each_other(phone, other):
    phone.start_round()
    other.open(phone.round)
    before = other.client.get(f"{phone.table}pulse").text
    phone.upload("Asha", "marriage")
    assert other.client.get(f"{phone.table}pulse").text != before
    other.upload("Bikash", "alter")
    phone.tap("#confirm")
    other.tap("#confirm")
    assert len(other.page.select("[data-progress=ready]")) == 2


def test_the_second_phone_to_name_a_winner_or_change_the_rules_is_told(phone, other):
    phone.start_round(winner=None)
    other.open(phone.round)
    phone.set_winner("Asha")
    assert other.send(other.winner_form("Bikash")).status_code == 409

    phone.open(f"{phone.table}rules")
    other.open(phone.url)
    send_twice(phone, phone.form("main form", rate="5"))
    assert other.attempt("main form", seen_fee="4").status_code == 409
    other.open()
    assert (other.one("[name=rate]")["value"], other.one("#rule-seen_fee")["value"]) == ("5", "3")


def test_a_hand_cannot_slip_into_a_round_that_is_already_scored(phone, other):
    phone.start_round(None)
    other.open(phone.round)
    other.open_hand("Bikash")
    phone.play_round(Asha=0)
    assert other.attempt("#number", maal="50").status_code == 409
    assert "already been scored" in other.refusal
