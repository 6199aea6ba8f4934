"""What only the page's script can get wrong about a change: its order, its repeats and its refusal."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

NAMES = ("Asha", "Bikash", "Chandra")
SLOW_REPLIES = """() => {
    const direct = fetch;
    window.fetch = (...sent) => direct(...sent).then((reply) => new Promise((done) => setTimeout(done, 700, reply)));
}"""
LOSE_ONE_REPLY = """() => {
    const direct = fetch;
    window.fetch = async (url, init) => {
        const reply = await direct(url, init);
        if (init?.method !== "POST") return reply;
        window.fetch = direct;
        throw new TypeError("lost");
    };
}"""
# As on iOS: each tap is a first one, and the second comes down on whatever lies there by then.
TAP_AT = """([x, y, timeStamp]) => {
    const tap = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX: x, clientY: y });
    document.elementFromPoint(x, y).dispatchEvent(Object.defineProperty(tap, "timeStamp", { value: timeStamp }));
}"""


@pytest.fixture
def first(server, new_phone):
    phone = new_phone(server)
    phone.start_evening(NAMES)
    return phone


@pytest.fixture
def unaware(server, new_phone):
    """It has not yet heard of the other phone's changes."""
    phone = new_phone(server)
    phone.page.route("**/pulse", lambda route: route.abort())
    return phone


def test_taps_that_outrun_their_replies_are_all_applied_in_order(first):
    first.tap("#start button")
    first.page.evaluate(SLOW_REPLIES)
    taps = ["[data-player=Asha] [data-wins]", "[data-player=Bikash] [data-wins]", "[data-player=Chandra] .status"]
    first.page.evaluate("(taps) => taps.forEach((tap) => document.querySelector(tap).click())", taps)
    expect(first("[data-player=Chandra]")).to_have_attribute("data-status", "unseen")
    expect(first("[data-won]")).to_have_attribute("data-player", "Bikash")
    expect(first("#toast")).to_be_hidden()


def test_a_double_tap_that_is_not_counted_as_one_gives_one_answer(first):
    first.start_round("7H", "Asha")
    first.photograph("Asha", "doubtful")
    expect(first(".doubt")).to_have_count(2)
    place = first(".doubt button").first.bounding_box()
    for moment in (1e7, 1e7 + 150):
        first.page.evaluate(TAP_AT, [place["x"] + 10, place["y"] + 10, moment])
        expect(first("body:not([data-busy]) .doubt")).to_have_count(1)
    first.open(first.page.url)
    expect(first(".doubt")).to_have_count(1)


def test_trying_again_after_a_lost_reply_adds_a_player_once(first):
    first.tap("a[href$=players]")
    first.page.evaluate(LOSE_ONE_REPLY)
    first("#join [name=name]").fill("Dipa")
    first.tap("#join button")
    first.tap("#toast [data-retry]")
    expect(first("#toast")).to_be_hidden()
    first.tap("header a")
    assert list(first.points("#totals")) == [*NAMES, "Dipa"]


def test_a_refusal_is_seen_though_its_page_has_gone(first, unaware):
    first.start_round(None, "Asha")
    first.type_maal("Asha", 5)
    for name in NAMES[1:]:
        first.set_status(name, "unseen")
    unaware.open(first.page.url)
    first.score()
    unaware.set_status("Bikash", "seen")
    expect(unaware("#seats")).to_have_count(0)
    expect(unaware("#toast")).to_contain_text("scored")
    expect(unaware("#toast p")).to_be_in_viewport()


def test_a_number_typed_under_another_tiplu_is_asked_for_again(first, unaware):
    first.start_round("7H", "Asha")
    unaware.open(first.page.url)
    first.set_tiplu("KS")
    unaware.type_maal("Bikash", 5)
    unaware.tap("[data-key=next]")
    expect(unaware("#toast")).to_contain_text("K♠")
    expect(unaware("[data-player=Bikash]")).to_have_attribute("data-progress", "missing")


def test_an_iphones_home_screen_app_opens_exports_in_a_sheet(first):
    first.context.add_init_script("navigator.standalone = true")
    first.open(f"{first.page.url}files")
    with first.page.expect_popup():
        first.tap("a[href$='evening.csv']")
    assert first("a[href$='evening.csv']").get_attribute("download") is None
