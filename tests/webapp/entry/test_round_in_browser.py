"""Entering a round in real Chromium at 360 × 640: taps, scrolls, and what stays in view."""

import io
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.webapp import scripted
from tests.webapp.browser import SMALL_SCREEN
from tests.webapp.entry.slow_photos import reading
from tests.webapp.phone import Phone

pytestmark = pytest.mark.browser

NAMES = {
    "en": ("Asha", "Bikash", "Chandra", "Hajurama", "Dipendra", "Sushmita", "Ramchandra", "Gita"),
    "ne": ("आशा", "विकास", "चन्द्र", "हजुरआमा", "दीपेन्द्र", "सुष्मिता", "रामचन्द्र", "लक्ष्मीप्रसाद"),
}
DIGITS = {"en": str, "ne": lambda text: text.translate(str.maketrans("0123456789", "०१२३४५६७८९"))}
NEXT = "[data-key=next]"
CUT_OFF = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.textContent.trim())"


@pytest.fixture
def seated(server, new_phone):
    """Gives a browser on the laptop's totals, and a second phone that needs no browser."""

    def make(names=NAMES["en"][:3], rules=None, **options):
        other = Phone.on_server(server.url).start_evening(names, **rules or {})
        phone = new_phone(server, viewport=SMALL_SCREEN, **options)
        phone.open(other.table)
        return phone, other

    return make


def test_five_typed_players_take_7_taps_and_a_correction_4_with_no_scroll(either_host, new_phone):
    """From totals to totals, and without the digits."""
    phone = new_phone(either_host, viewport=SMALL_SCREEN)
    phone.start_evening(NAMES["en"][:5])

    phone.start_counting()
    phone.start_round(None, "Bikash")
    phone.type_digits(13)
    phone.set_status("Chandra", "unseen")
    phone.set_status("Dipendra", "unseen")
    phone.tap(NEXT)
    phone.type_digits(5)
    phone.tap(NEXT)
    phone.type_digits(0)
    nets = {"Asha": -21, "Bikash": 73, "Chandra": -28, "Hajurama": 4, "Dipendra": -28}
    phone.expect_points("#seats", nets)
    phone.score()
    phone.expect_points("#totals", nets)
    assert (phone.taps, phone.scrolled_to) == (7, [])
    assert phone.in_view("#totals li, #start button, #undo button")

    phone.start_counting()
    phone.open_result(1)
    phone.tap("#edit button")
    phone.type_maal("Hajurama", 7)
    phone.score()
    phone.expect_points("#totals", {"Asha": -23, "Bikash": 71, "Chandra": -30, "Hajurama": 12, "Dipendra": -30})
    assert (phone.taps, phone.scrolled_to) == (4, [])

    phone.tap("#undo button")
    phone.expect_points("#totals", nets)


@pytest.mark.parametrize("language", NAMES)
def test_with_seven_people_rotating_each_round_still_takes_7_taps(server, new_phone, language):
    phone = new_phone(server, viewport=SMALL_SCREEN, locale=language)
    phone.start_evening(NAMES[language][:7])
    tables = set()
    for _ in range(2):
        phone.start_counting()
        phone.tap("#start button")
        expect(phone("#seats > li")).to_have_count(7)
        names = [row.get_attribute("data-player") for row in phone("#seats > [data-status=seen]").all()]
        tables.add(frozenset(names))
        phone.set_winner(names[1])
        phone.type_digits(13)
        phone.set_status(names[2], "unseen")
        phone.set_status(names[4], "unseen")
        for maal in (5, 0):
            phone.tap(NEXT)
            phone.type_digits(maal)
        phone.score()
        nets = dict(zip(names, (-21, 73, -28, 4, -28), strict=True))
        phone.expect_points("#last-round", nets, DIGITS[language])
        assert (phone.taps, phone.scrolled_to) == (7, [])
    assert len(tables) == 2


def test_the_keypad_works_during_a_reading_and_back_is_not_overruled(either_host, new_phone):
    phone = new_phone(either_host, viewport=SMALL_SCREEN)
    phone.start_evening(NAMES["en"][:3])
    phone.start_round(None, "Asha")
    with reading(phone, "[data-player=Asha] input[capture]", scripted.photo("marriage")):
        assert phone.in_view("#reading, #keypad button, #seats > li")
        phone("[data-player=Bikash] button.cell").tap()
        phone("[data-key='5']").tap()
        phone.expect_points("#seats", {"Bikash": 7})
    expect(phone("[data-player=Asha]")).to_have_attribute("data-progress", "checking")
    expect(phone("body:not([data-busy]) [data-chosen]")).to_have_attribute("data-player", "Bikash")

    with reading(phone, "[data-player=Bikash] input[capture]", scripted.photo("alter")):
        phone.page.go_back()
        expect(phone("#totals")).to_be_visible()
    expect(phone("body:not([data-busy]) #totals")).to_be_visible()


def test_a_players_own_phone_opens_on_their_row_and_on_nobody_elses(seated):
    phone, other = seated()
    other.start_round()
    phone.open(other.round)
    expect(phone("[data-chosen]")).to_have_count(0)
    phone.photograph("Bikash", "alter")
    phone.tap("#confirm button")
    expect(phone("[data-chosen]")).to_have_attribute("data-player", "Bikash")
    phone.open(f"{other.table}links")
    phone.tap("details:has([name=who]) summary")
    phone.tap("button[name=who][value=Chandra]")
    phone.open(other.round)
    expect(phone("[data-chosen]")).to_have_attribute("data-player", "Chandra")


def test_long_names_are_whole(seated):
    phone, _other = seated(("Ram Bahadur Shrestha", "Ram Bahadur Thapa", "सीता कुमारी", "Asha", "Bikash"))
    phone.tap("#start button")
    assert phone.in_view("#seats .who > b")
    assert phone("#seats :is(.who, .who > b)").evaluate_all(CUT_OFF) == []


@pytest.mark.parametrize("language", NAMES)
def test_six_players_fit_with_a_dubli_a_foul_and_stakes(seated, language):
    names = NAMES[language][:6]
    phone, _other = seated(names, locale=language)
    phone.start_counting()
    phone.start_round(None, names[5])
    phone.type_digits(25)
    phone.set_status(names[0], "dubli")
    phone.type_digits(2)
    phone.tap("[data-chosen] [name=fouls]")
    for name in names[1:5]:
        phone.set_status(name, "unseen")
    phone.tap("#extras summary")
    phone.tap("[name=multiplier][value='2']")
    phone.tap("#extras summary")

    assert phone.in_view("#seats > li, [data-chosen] .tools .button:visible, #keypad button, .last-row > *")
    assert phone.page.evaluate("document.documentElement.scrollHeight") == SMALL_SCREEN["height"]
    assert phone(".who > b, .status, .entry .button:visible").evaluate_all(CUT_OFF) == []
    phone.score()
    assert phone.in_view("#totals li, #last-round, #start button, #undo button")
    assert phone.scrolled_to == []


def test_eight_players_and_large_text_leave_a_round_that_can_be_scored(seated):
    names = NAMES["ne"]
    phone, _other = seated(names, {"packs": "4"}, locale="ne")
    phone.start_round(None, names[7])
    phone("html").evaluate("page => page.style.fontSize = '200%'")
    phone.type_digits(1)
    for name in names[:7]:
        phone.set_status(name, "unseen")
    assert phone(".who > b, .status, .entry .button:visible, .keypad").evaluate_all(CUT_OFF) == []
    assert phone.accessibility_faults() == []
    phone.score()
    phone.expect_points("#totals", {names[7]: 77}, DIGITS["ne"])


def test_a_round_is_played_without_javascript(seated):
    phone, _other = seated(java_script_enabled=False)
    phone.tap("#start button")
    phone.set_winner("Asha")
    phone.set_status("Chandra", "unseen")
    phone("[data-player=Bikash] [name=maal]").fill("5")
    phone.tap("[data-player=Bikash] .number button:visible")
    phone.choose_file("[data-player=Asha] input[capture]", "image.jpg", scripted.photo("marriage"))
    phone.tap("[data-player=Asha] [data-photo] button")
    phone.tap(".tiplu button[value='7H']")
    phone.tap("#confirm button")
    assert phone("html").bounding_box()["width"] == SMALL_SCREEN["width"]
    phone.score()
    phone.expect_points("#totals", {"Asha": 28, "Bikash": -3, "Chandra": -25})


def test_taps_that_outrun_the_answers_land_on_the_right_players(seated):
    phone, _other = seated(NAMES["en"][:4])
    phone.tap("#start button")
    phone.choose("Asha")
    keys = [[f"[data-key='{key}']" for key in keys.split()] for keys in ("1 2", "next 5 next 9 erase 0")]
    taps = ["[data-player=Bikash] [data-wins]", *keys[0], "[data-player=Chandra] .status", *keys[1], "#score button"]
    phone.page.evaluate("taps => taps.forEach(tap => document.querySelector(tap).click())", taps)
    phone.expect_points("#totals", {"Asha": -20, "Bikash": 47, "Chandra": -27, "Hajurama": 0})


def test_a_number_refused_for_a_new_tiplu_does_not_stay_on_show(seated):
    phone, other = seated()
    other.start_round("7H")
    phone.tap("#start button")
    phone.choose("Bikash")
    phone.page.route("**/pulse", lambda route: None)  # this phone has not heard yet
    other.set_tiplu("KS")
    phone.type_digits(8)
    expect(phone("#toast")).to_contain_text("K♠")
    expect(phone("[data-player=Bikash] button.cell")).to_be_empty()
    phone.type_digits(3)
    expect(phone("[data-player=Bikash]")).to_have_attribute("data-progress", "ready")
    expect(phone("[data-player=Bikash] button.cell")).to_have_text("3")


def test_tap_in_is_reset_once_when_the_tiplu_changes_and_then_saved(seated):
    phone, other = seated()
    other.start_round("7H")
    phone.tap("#start button")
    phone.open_hand("Bikash")
    phone.tap("a[href$='/tap']")
    phone.tap("input[name='7H'][value='2']")
    other.set_tiplu("KS")
    phone.tap(".dock button")
    expect(phone("#toast")).to_contain_text("K♠")
    expect(phone(".tally input[value='0']:checked")).to_have_count(phone(".tally").count())
    phone.tap("[data-dismiss]")
    phone.tap("input[name=KS][value='1']")
    phone.tap(".dock button")
    expect(phone("#confirm")).to_contain_text("Confirm 3 maal")


def test_a_question_a_photos_warning_and_too_many_copies_are_in_view_with_the_button(seated):
    phone, other = seated()
    other.start_round("7H")
    other.tap_in("Chandra", **{"8H": "3"})
    other.tap("#tunnela-8H button[value=no]")
    other.tap("#confirm")
    phone.tap("#start button")
    for name, hand, shown in (
        ("Asha", "half seen", ".warning, #questions > :first-child"),
        ("Bikash", "tunnela", "#tunnela-9S"),
        ("Bikash", "two short", "#short"),
        ("Bikash", "maal only", "#findings"),
    ):
        phone.photograph(name, hand)
        if phone("#earlier").count():
            phone.tap("#earlier [value=replace]")
        assert phone.in_view(f"{shown}, #earning, #confirm .button"), hand
        phone.tap(".masthead a")

    phone.open_hand("Asha")
    phone.tap("#again summary")  # at the foot of a long page
    phone.choose_file("#again input[capture]", "image.jpg", scripted.photo("foreign guesses"))
    assert phone.in_view(".warning, #questions > :first-child")


def test_a_verdict_is_in_view_and_goes_as_a_picture(seated):
    phone, other = seated()
    other.start_round("7H")
    phone.tap("#start button")
    phone.photograph("Asha", "bad show")
    assert phone.in_view("#verdict h2, #verdict .photo, #foul button")
    picture = Image.open(io.BytesIO(phone.download("[data-send-verdict]")))
    (red, green, _), (felt_red, felt_green, _) = (picture.getpixel((4, y)) for y in (4, picture.height - 4))
    assert (red > green, felt_green > felt_red) == (True, True)


def test_a_watcher_follows_the_round_to_its_result_with_no_controls(server, new_phone):
    other = Phone.on_server(server.url).start_evening()
    other.start_round()
    other.open(f"{other.table}links")
    watcher = new_phone(server, viewport=SMALL_SCREEN)
    watcher.open(urlsplit(other.one("#watch-link")["value"]).path)
    watcher.tap("#watch-round")
    expect(watcher("#seats")).to_be_visible()
    other.open(other.round)
    other.type_maal("Asha", 5)
    other.type_maal("Bikash", 2)
    other.set_status("Chandra", "unseen")
    nets = {"Asha": 21, "Bikash": -4, "Chandra": -17}
    watcher.expect_points("#seats", nets)
    assert watcher.in_view("#seats > li")
    expect(watcher("main :is(form, button)")).to_have_count(0)
    other.score()
    watcher.expect_points("#totals", nets)
    watcher.open_result(1)
    expect(watcher("main :is(form, button)")).to_have_count(0)


def test_count_my_hand_lists_a_photos_cards_and_then_explains_the_maal(either_host, new_phone):
    phone = new_phone(either_host, viewport=SMALL_SCREEN)
    phone.open()
    phone.tap("a:has-text('Count my hand')")
    expect(phone("[data-hand]")).to_be_visible()
    expect(phone("[data-hand] [data-card]")).to_have_count(0)
    photo = {"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": scripted.photo("marriage")}
    phone("input[accept*=image]").last.set_input_files(photo)
    expect(phone("[data-hand] [data-card]")).to_have_count(21)
    read = [card.get_attribute("data-card") for card in phone("[data-hand] [data-card]").all()]
    assert sorted(read) == sorted(scripted.HANDS["marriage"].split())
    assert phone.in_view("[data-hand], .tiplu button")
    phone.tap(".tiplu button[value='7H']")
    expect(phone("#maal")).to_contain_text("Marriage")
    expect(phone("#maal .sum .figure")).to_have_text("10")
    assert phone.in_view("#earning, #maal")
