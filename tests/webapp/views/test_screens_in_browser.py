"""The screens around the round, in Chromium at 360 × 640: taps, words, heights, and what can be read."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.webapp import dashain
from tests.webapp.browser import SMALL_SCREEN
from tests.webapp.phone import NAMES, Phone
from tests.webapp.tour import every_screen

pytestmark = pytest.mark.browser

SHARE_SHEET = "navigator.share = async (data) => { window.shared = data }"
WAKE_LOCK = """Object.defineProperty(navigator, "wakeLock", { value: { async request() {
    return (window.lock = { released: false, async release() { this.released = true } });
} } })"""
WORDS = "document.body.innerText.match(/[\\p{L}\\p{M}\\p{N}']+/gu).length"
# Text that is wider than its box.
CUT_OFF = """[...document.querySelectorAll("h1, main :is(a, b, button, label, li, p, summary, td, th)")]
    .filter((one) => one.clientWidth > 1 && one.scrollWidth > one.clientWidth + 2)
    .filter((one) => !one.querySelector(".card, [type=file]"))
    .map((one) => one.outerHTML.slice(0, 100))"""


def height(phone):
    return phone.page.evaluate("document.fonts.ready.then(() => document.documentElement.scrollHeight)")


@pytest.mark.parametrize("language", ["en", "ne"])
def test_the_limits_of_a_week(file_host, new_phone, language):
    phone = new_phone(file_host, viewport=SMALL_SCREEN, locale=language)
    phone.context.add_init_script(SHARE_SHEET)
    names = list(dashain.FIVE if language == "en" else dashain.FIVE.values())

    # From the first visit to round 1.
    phone.open()
    phone.start_counting()
    words = phone.page.evaluate(WORDS)
    phone.tap("a[href$='/new']")
    assert phone.in_view("[name=player]:visible, #rate, #house-rules")
    assert words + phone.page.evaluate(WORDS) <= 60
    assert height(phone) == 640
    phone("[name=player]").first.focus()
    phone.page.keyboard.type("\n".join(names))
    phone.tap(".dock button")
    assert phone.in_view("#start button")
    assert (list(phone.points("#totals")), phone.taps, phone.scrolled_to) == (names, 2, [])

    # A typed round.
    phone.start_counting()
    phone.play_round(names[0], **dict(zip(names[:3], (13, 5, 0), strict=True)))
    assert (phone.taps, phone.scrolled_to) == (7, [])

    assert presses_to_get_home(phone) == 1

    # From the totals to the week's post in the share sheet.
    dashain.open_on(phone, dashain.keeper())
    phone.start_counting()
    phone.tap("#send")
    phone.tap("[data-share=text]")
    assert phone.page.evaluate("shared.text") == phone("#message").input_value()
    assert {"en": "Over 7 evenings", "ne": "७ खेलको जम्मा"}[language] in phone("#message").input_value()
    assert (phone.taps, phone.scrolled_to) == (2, [])

    # The totals, Settle up and the book.
    for way, buttons in (("", "#start button"), ("settle", "[data-payer] button"), ("book", "[data-payer] button")):
        phone.tap("#back")
        if way:
            phone.tap(f".tiles a[href$={way}]")
        assert phone.in_view(f"{buttons}, #send"), way
        assert height(phone) <= 960, way
        if not way:
            phone.tap("#scoreboard")

    # A later evening with the same people.
    phone.open()
    phone.start_counting()
    phone.tap("a[href$='/new']")
    assert phone.in_view("[data-seats], #rate, #house-rules, [name=book]")
    assert height(phone) == 640
    phone.tap(".dock button")
    assert (list(phone.points("#totals")), phone.taps, phone.scrolled_to) == (list(dashain.FIVE), 2, [])


def presses_to_get_home(phone):
    """After one more round, and a look at it."""
    first = next(iter(phone.points("#totals")))
    phone.play_round(first, **{first: 3})
    phone.tap("#last-round")
    phone.tap("#to-totals")
    expect(phone("#totals")).to_be_visible()
    for presses in range(1, 8):
        phone.page.go_back()
        if phone.page.url.rstrip("#/") == phone.root.rstrip("#/"):
            return presses
    return None


def test_back_is_one_press_for_each_level_on_the_laptop_too(server, new_phone):
    phone = new_phone(server)
    phone.start_evening(NAMES)
    assert presses_to_get_home(phone) == 1


def test_the_family_is_tapped_to_its_seats_and_nothing_typed_is_lost(server, new_phone):
    phone = new_phone(server, viewport=SMALL_SCREEN)
    dashain.open_on(phone, dashain.keeper(evenings=1, rounds=1))
    phone.open("/new")
    for name in ("Asha", "Bikash", "Dipendra", "Asha"):
        phone.tap(f"[data-seats={name}]")
    expect(phone("[data-seats=Asha] i")).to_have_text("3")
    phone("[name=player]:visible").fill("Chandrakala")
    phone.tap("#house-rules > summary")
    phone.tap("[name=preset][value=classic]")
    phone.tap("#house-rules details:has([name=alter]) summary")
    phone("[name=alter]").fill("6, 16, x")
    phone.tap(".dock button")
    expect(phone("#toast")).to_contain_text("“x”")
    phone.tap("[data-dismiss]")
    phone("[name=alter]").fill("6, 16, 26")

    phone.tap("button[name=language]")
    expect(phone("html")).to_have_attribute("lang", "ne")
    expect(phone("[data-own-rules] [name=preset]")).to_be_checked()
    phone.tap(".dock button")
    assert list(phone.points("#totals")) == ["Chandra", "Hajurama", "Asha", "Chandrakala"]
    phone.open(f"{phone.page.url}rules")
    for key, value in (("tiplu", "3, 7"), ("alter", "6, 16, 26")):
        expect(phone(f"[name={key}]")).to_have_value(value)


def test_the_scoreboard_is_large_follows_the_play_and_keeps_the_screen_awake(server, new_phone):
    """At 360 px to 65 mm, type of 30 px has digits 3.5 mm tall: 6 minutes of arc at two metres, where 5 can be read."""
    keeper = Phone.on_server(server.url).start_evening(dashain.FIVE)
    board = new_phone(server, viewport=SMALL_SCREEN)
    board.context.add_init_script(WAKE_LOCK)
    board.open(f"{keeper.table}scoreboard")
    keeper.play_round(Asha=15)
    expect(board("[data-player=Asha]")).to_contain_text("+100")
    expect(board("#dealer")).to_have_text("Bikash deals")
    assert board.in_view("#totals li, #dealer")
    sizes = "all => all.map((one) => parseFloat(getComputedStyle(one).fontSize))"
    assert min(board("#totals li > *, #dealer").evaluate_all(sizes)) >= 30
    assert board.page.evaluate("lock.released") is False
    expect(board("#may-sleep")).to_be_hidden()


def test_the_picture_has_its_border_and_colours_a_balance_of_thousands(server, new_phone):
    keeper = Phone.on_server(server.url).start_evening(NAMES[:2], rate="500")
    keeper.play_round(Asha=5)
    phone = new_phone(server)
    phone.open(f"{keeper.table}send")
    with Image.open(io.BytesIO(phone.download("[data-share=picture]"))) as picture:
        figures, border = (picture.crop(box).getcolors(10**6) for box in ((700, 0, 1080, 1000), (0, 0, 1080, 40)))
    assert {(0x8F, 0xF0, 0xB8), (0xFF, 0xB8, 0xB3)} <= {colour[:3] for _, colour in figures}  # a gain and a loss
    red, green = max(border)[1][:2]
    assert red > green


@pytest.mark.parametrize(
    ("either_host", "language", "colours"),
    [("phone", "en", "light"), ("laptop", "ne", "dark")],
    indirect=["either_host"],
)
def test_every_screen_fits_eight_long_names_and_axe_finds_nothing_serious(either_host, new_phone, language, colours):
    phone = new_phone(either_host, viewport=SMALL_SCREEN, locale=language, color_scheme=colours)
    screens = every_screen(phone, dashain.LONG_NAMES)
    faults = {screen: phone.accessibility_faults() + phone.page.evaluate(CUT_OFF) for screen in screens}
    assert {screen: found for screen, found in faults.items() if found} == {}


def test_every_screen_can_be_used_with_text_at_200_per_cent(server, new_phone):
    phone = new_phone(server, viewport=SMALL_SCREEN)
    phone.enlarge_text()
    sideways = "document.documentElement.scrollWidth > 360 ? ['the page scrolls sideways'] : []"
    screens = every_screen(phone, dashain.LONG_NAMES)
    faults = {screen: phone.page.evaluate(sideways) + phone.page.evaluate(CUT_OFF) for screen in screens}
    assert phone.page.evaluate("getComputedStyle(document.body).fontSize") == "34px"
    assert {screen: found for screen, found in faults.items() if found} == {}
