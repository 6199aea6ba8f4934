"""A walk through every screen."""

from playwright.sync_api import expect

from tests.webapp import scripted
from tests.webapp.teaching import SUITS, suit_jpeg


def every_screen(phone, names):
    """Yields each screen's name while `phone` shows it. `names` are four players."""
    first, second, third, fourth = names

    def at(name, selector):
        expect(phone(selector).first).to_be_visible()
        phone.page.wait_for_load_state()
        return name

    def back():
        phone.tap(".masthead a")

    phone.open("/new")
    for key in ("tiplu", "seen_fee"):
        phone.tap(f"details:has([name={key}]) summary")
    yield at("new", "#rule-tiplu")
    for place, name in enumerate(names):
        phone("[name=player]").nth(place).fill(name)
    phone("[name=rate]").fill("5")
    phone("[name=laid_marriage]").fill("15")
    phone.tap(".dock button")
    yield at("table-empty", "#totals")

    phone.tap("#start button")
    yield at("round-empty", "#keypad")
    phone.open_hand(first)
    yield at("hand-start", "#number")
    phone.tap("a[href$='/tap']")
    yield at("hand-tiplu", "form.felt .pack")
    phone.tap("button[value='7H']")
    yield at("hand-tap", ".tally")
    back()
    at("hand-start", "#number")
    back()
    phone.set_winner(first)
    phone.photograph(first, "half seen")
    yield at("confirm-warnings", ".doubt")
    phone.tap(".doubt button[value='8H']")
    phone.tap("#laid button[value='0']")
    phone.tap("#confirm button")
    phone.photograph(second, "doubtful")
    yield at("confirm-doubts", ".doubt")
    phone.tap(".doubt a")
    yield at("card", ".pack")
    phone.tap(".pack button[value='8H']")
    phone.tap("#rest summary")
    yield at("confirm-rest", ".melds")
    phone.tap("a[href$='add/card']")
    yield at("card-add", ".pack")
    phone.tap(".pack button[value='2S']")
    phone.tap("[data-photo-id]")
    yield at("card-point", "#point .primary")
    phone.tap("#point .primary")
    phone.tap("#confirm button")
    phone.photograph(third, "tunnela")
    yield at("confirm-tunnela", "#tunnela-9S")
    phone.tap("#tunnela-9S button[value=yes]")
    phone.tap("#confirm button")
    phone.photograph(fourth, "foreign guesses")
    yield at("confirm-foreign", ".warning")
    phone.tap("#again summary")
    phone.tap("#again .danger")
    phone("input#maal").fill("x")
    phone.tap("#number button")
    yield at("hand-number-refused", "#toast")
    back()
    phone.set_status(fourth, "unseen")
    phone.tap("#extras summary")
    phone.tap("#extras button[name=fouls][value='1'] >> nth=3")
    yield at("round-more", "#discard")
    phone.tap("#extras summary")
    yield at("round", "#score [aria-disabled=false]")
    phone.score()
    phone.open_result(1)
    phone.tap("#every-point summary")
    yield at("result", "#nets")

    phone.tap("#to-totals")
    phone.play_round(second, **{second: 8})
    phone.open_result(2)
    phone.tap("#edit button")
    phone.type_maal(second, "12")
    phone.score()
    phone.open_result(2)
    yield at("result-edited", "#edited")
    phone.tap("#to-totals")
    yield at("table", ".chart")
    table = phone.page.url
    for name, selector in (
        ("rounds", "#rounds"),
        ("players", "#join"),
        ("rules", "[name=from_round]"),
        ("settle", "#payments"),
        ("deck", "#hands"),
        ("delete", "#delete"),
        ("nothing-here", "[data-refusal]"),
    ):
        phone.open(table + name)
        yield at(name, selector)

    if not phone.alone:
        phone.open(table + "teach")
        yield at("teach-first", "#next")
        for suit in SUITS:
            phone.choose_file("#next input[capture]", "image.jpg", suit_jpeg(suit))
        yield at("teach-check", "#begin")
        phone("#begin [name=name]").fill("Slow")
        phone.tap("#begin button")
        yield at("teach-running", "#progress[value='50']")
        phone.tap("#cancel")
        phone.tap("#stop button")
        yield at("teach-stopped", "#stopped")
        phone.tap("#retry")
        phone("#begin [name=name]").fill("Quick")
        phone.tap("#begin button")
        yield at("taught", "#outcome")
        phone.tap("#finish button >> nth=-1")
    phone.open("/")
    yield at("home", "#evenings")
    phone.tap("a[href$='/count']")
    yield at("count-empty", "[data-hand]")
    phone.choose_file("input[capture]", "image.jpg", scripted.photo("tunnela"))
    yield at("count-read", ".tiplu")
    phone.tap(".tiplu button[value='2H']")
    yield at("count", "#earning")
