"""A walk through every screen."""

from playwright.sync_api import expect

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
    yield at("sheet-empty", ".tiplu .pack")
    phone.tap(f"[data-player='{first}'] a[href$='/tap']")
    yield at("hand-tiplu", "form.felt .pack")
    phone.tap("button[value='7H']")
    yield at("hand-tap", ".tally")
    back()
    phone.tap("#winner button")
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
    phone.tap("a[href$='add/card']")
    yield at("card-add", ".pack")
    back()
    phone.tap("#confirm button")
    phone.photograph(third, "tunnela")
    yield at("confirm-tunnela", "#tunnela-9S")
    phone.tap("#tunnela-9S button[value=yes]")
    phone.tap("#confirm button")
    phone.photograph(fourth, "foreign")
    yield at("confirm-foreign", ".doubt" if phone.alone else "#teach")
    phone.tap(".notice form button")
    phone("input#maal").fill("x")
    phone.tap("#number button")
    yield at("hand-number-refused", "#toast")
    back()
    phone.set_status(fourth, "unseen")
    phone.tap("#extras summary")
    phone.tap("#extras button[name=fouls][value='1'] >> nth=3")
    yield at("sheet", "#score button:enabled")
    phone.tap("#score button")
    yield at("result", "#nets")

    phone.tap("#to-totals")
    phone.start_round("QS", second)
    for name in (first, third, fourth):
        phone.set_status(name, "unseen")
    phone.type_maal(second, "8")
    phone.tap("#score button")
    phone.tap("#edit button")
    phone.type_maal(second, "12")
    phone.tap("#score button")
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
        for deck, screen, selector in (
            ("Slow", "teach-running", "#progress[value='50']"),
            ("Quick", "taught", "#outcome"),
        ):
            phone("#begin [name=name]").fill(deck)
            phone.tap("#begin button")
            yield at(screen, selector)
            phone.tap("main form button >> nth=-1")
    phone.open("/")
    yield at("home", "#evenings")
