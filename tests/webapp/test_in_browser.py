"""The page in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.hand_photos import hand_jpeg
from tests.webapp import scripted
from tests.webapp.process import ServerProcess

pytestmark = pytest.mark.browser

NAMES = ("Asha", "Bikash", "Chandra", "Hajurama")


def digits(text):
    return text.translate(str.maketrans("0123456789", "०१२३४५६७८९"))


def test_correcting_one_card_of_a_real_reading_moves_the_settlement(tmp_path, new_phone):
    """Through `marriage serve` and the shipped models, whatever they make of the photo."""
    with ServerProcess(tmp_path, real_reader=True) as server:
        phone = new_phone(server)
        phone.start_evening(("Asha", "Bikash", "Chandra"))
        phone.start_round("7H", "Asha")
        phone.set_status("Bikash", "unseen")
        phone.set_status("Chandra", "unseen")
        phone.photograph("Asha", hand_jpeg(scripted.HANDS["marriage"].split()))
        read = [card.get_attribute("data-card") for card in phone(".melds .card").all()]
        while phone("form.notice[id^=tunnela]").count():
            phone.tap("form.notice[id^=tunnela] button[value=no]")
        while phone("#questions .doubt").count():
            phone.tap("#questions .doubt button")
        phone.tap("#confirm button")
        phone.score()
        before = phone.points("#last-round")

        phone.open_result(1)
        phone.tap("#edit button")
        phone.open_hand("Asha")
        if not phone(".melds").is_visible():
            phone.tap("#rest summary")
        phone.tap(".melds a:has(.card:not(.maal))")
        phone.tap(".pack button[value='7D']")
        phone.tap("#confirm button")
        phone.score()
        phone.open_result(1)

        more_maal = (5, 10)[read.count("7D")]  # one alter is 5, and two are 15
        after = {name: net + (2 if name == "Asha" else -1) * more_maal for name, net in before.items()}
        phone.expect_points("#nets", after)
        expect(phone("#payments [data-player=Bikash] .handed")).to_contain_text(f"Rs {-after['Bikash']}")


def test_two_phones_play_a_three_round_evening_in_nepali(server, new_phone):
    asha, bikash, chandra = "आशा", "विकास", "चन्द्र"
    first, second = new_phone(server, locale="ne"), new_phone(server, locale="ne")
    first.start_evening((asha, bikash, chandra), foul_paid="next")
    second.open(first.page.url)
    expect(second("html")).to_have_attribute("lang", "ne")
    assert not second.page.evaluate("isSecureContext")

    # Round 1: a hand from each phone at once, a correction, and a foul to carry.
    first.start_round("7H", asha)
    second.tap("#start button")
    second.photograph(bikash, "doubtful")
    first.photograph(asha, "marriage")
    first.tap("#confirm button")
    expect(first(f"[data-player='{bikash}']")).to_have_attribute("data-progress", "checking")
    second.tap(".doubt button[value='8H']")
    second.tap("#confirm button")
    expect(first(f"[data-player='{bikash}']")).to_have_attribute("data-progress", "ready")
    first.set_status(chandra, "unseen")
    first.tap("#extras summary")
    first.tap("#extras button[name=fouls][value='1'] >> nth=2")
    first.tap("#extras summary")
    first.tap("#score button")
    for phone in (first, second):
        phone.expect_points("#last-round", {asha: 31, bikash: -9, chandra: -22}, digits)

    # Round 2: the server is killed halfway, and the carried foul is paid.
    first.start_round("7H", bikash)
    first.type_maal(bikash, digits("4"))
    second.tap("#start button")
    second.photograph(chandra, "tunnela")
    second.tap("#tunnela-9S button[value=yes]")
    second.tap("#confirm button")
    server.kill()
    first.set_status(asha, "unseen")
    expect(second("#offline")).to_be_visible()
    server.start()
    first.tap("#toast [data-retry]")
    expect(second("#offline")).to_be_hidden()
    second.tap("#score button")
    for phone in (first, second):
        phone.expect_points("#last-round", {asha: -19, bikash: 31, chandra: -12}, digits)

    # Round 3: tapped in.
    first.start_round("KS", chandra)
    first.set_status(asha, "unseen")
    first.set_status(bikash, "unseen")
    first.open_hand(chandra)
    first.tap("a[href$='/tap']")
    first.tap("input[name=KS][value='2']")
    first.tap(".dock button")
    first.tap("#confirm button")
    first.tap("#score button")
    second.expect_points("#totals", {asha: -6, bikash: 4, chandra: 2}, digits)

    # It turns out that Chandra was seen in round 1, with 3 maal.
    second.tap("a[href$=rounds]")
    second.open_result(1)
    second.tap("#edit button")
    second.set_status(chandra, "seen")
    second.type_maal(chandra, digits("3"))
    second.tap("#score button")
    first.expect_points("#totals", {asha: -16, bikash: 1, chandra: 15}, digits)

    first.tap("a[href$=settle]")
    for payee, amount in ((bikash, "1"), (chandra, "15")):
        payment = first(f"#payments li:has-text('{asha}'):has-text('{payee}') .figure")
        expect(payment).to_have_text(f"रु {digits(amount)}")


def test_four_photographed_hands_take_13_taps(server, new_phone):
    """Opening the camera counts here; only what happens inside it does not."""
    phone = new_phone(server)
    phone.start_evening(NAMES)
    phone.taps = 0
    phone.start_round(None, "Asha")
    for name, hand in zip(NAMES, ("marriage", "alter", "no maal", "tunnela"), strict=True):
        phone.photograph(name, hand)
        if name == "Asha":
            phone.tap(".tiplu button[value='7H']")
        if hand == "tunnela":
            phone.tap("#tunnela-9S button[value=yes]")
        phone.tap("#confirm button")
    phone.tap("#score button")
    phone.expect_points("#totals", {"Asha": 29, "Bikash": -3, "Chandra": -23, "Hajurama": -3})
    assert phone.taps == 13


def test_a_photo_survives_a_redraw_while_the_camera_is_open_and_a_clash_is_told(server, new_phone):
    first, second = new_phone(server), new_phone(server)
    first.start_evening(NAMES[:2])
    first.start_round("7H", "Asha")
    second.page.goto(first.page.url)
    with first.page.expect_file_chooser() as camera:
        first.tap("[data-player=Asha] input[capture]")
    second.set_status("Bikash", "dubli")
    expect(first("[data-player=Bikash] .status")).to_have_text("Dubli")
    camera.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": scripted.photo("doubtful")})
    expect(first(".doubt")).to_have_count(2)

    second.page.goto(first.page.url)
    second(".doubt button[value='8H']").dblclick(delay=100)
    expect(second(".doubt")).to_have_count(1)
    first.tap(".doubt button[value='9H']")
    expect(first("#toast")).to_contain_text("has just been changed elsewhere")
    expect(first("#confirm")).to_contain_text("Confirm 2 maal")
    expect(first(".doubt")).to_have_count(1)
