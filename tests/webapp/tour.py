"""A walk through every screen. To look at them all: python -m tests.webapp.tour FOLDER"""

import sys
import tempfile
from itertools import product
from pathlib import Path

from playwright.sync_api import expect

from tests.webapp import dashain, scripted
from tests.webapp.browser import SMALL_SCREEN, BrowserPhone, chromium
from tests.webapp.process import ServerProcess
from tests.webapp.teaching import SUITS, suit_jpeg

_OF_AN_EVENING = {
    "scoreboard": "[data-awake]",
    "menu": "#backup",
    "players": "#join",
    "rounds": "#rounds",
    "rounds/1": "#nets",
    "rules": "#terms",
    "statistics": ".chart",
    "log": "#log",
    "settle": "#payments",
    "send": "#picture img[src]",
    "book": "#payments",
    "book/pay": "#payment",
    "book/family": "#names",
    "deck": "h1",
    "files": "a[download]",
    "photos": "#used",
    "delete": "#delete",
    "book/remove": "#delete",
    "nothing-here": "[data-refusal]",
}


def every_screen(phone, family):
    """Yields each screen's name while `phone` shows it. `family` has more than five people."""

    def at(name, selector):
        expect(phone(selector).first).to_be_visible()
        phone.page.wait_for_load_state()
        return name

    for part in (_first_visit, _a_week, _a_round, *([] if phone.alone else [_the_laptop])):
        for name, selector in part(phone, family):
            yield at(name, selector)


def _first_visit(phone, family):
    phone.open()
    yield "home-first", ".hero"
    phone.tap("a[href$='/count']")
    yield "count-empty", "[data-hand]"
    phone.choose_file("input[capture]", "image.jpg", scripted.photo("tunnela"))
    yield "count-read", ".tiplu"
    phone.tap(".tiplu button[value='2H']")
    yield "count", "#earning"
    phone.open("/paste")
    yield "paste", "#pasted"
    phone.open("/new")
    yield "new-first", "#rate"
    phone.tap("#house-rules > summary")
    phone.tap("#house-rules details:has([name=tiplu]) summary")
    yield "new-rules", "#rule-tiplu"
    phone.tap("#house-rules > summary")
    phone("[name=player]").first.fill(", ".join(family))
    phone.tap(".dock button")
    yield "who-sits-out", "#who-sits-out"


def _a_week(phone, family):
    keeper = dashain.keeper(family, evenings=3)
    phone.table = dashain.open_on(phone, keeper)
    yield "totals", "#bench"
    phone.tap("#bench a")
    yield "swap", "#swap"
    for page, selector in _OF_AN_EVENING.items():
        phone.open(phone.table + page)
        yield page.replace("/", "-"), selector
    phone.open(phone.table + "book")
    phone.tap("[data-person] a")
    yield "account", ".items"
    phone.open(phone.table + "rules")
    phone("#rate").fill("10")
    phone("#from-round").fill("1")
    phone.tap("#terms .primary")
    yield "preview", "#moved"

    phone.open(phone.table + "settle")
    phone.tap("[data-payer] button")
    phone.tap("#made a")
    yield "payment", "#take-back"
    dashain.pay_first_debt(keeper)
    dashain.offer(phone, keeper)
    yield "arrived", "#accept"
    phone.tap("#accept")
    expect(phone("#question")).to_be_visible()
    phone.open(phone.table)
    yield "question", "#question"
    phone.tap("[data-answer=one]")

    for page, selector in (("", "#go-on"), ("backup", "#import"), ("new", "#family")):
        phone.open(f"/{page}")
        yield page or "home", selector
    phone.tap("[data-seats] >> nth=0")
    phone("[name=player]:visible").fill(next(iter(family)) + "a")
    phone.tap(".dock button")
    yield "same-person", "#same-person"


def _a_round(phone, _family):
    phone.open(phone.table)
    phone.tap("#start button")
    yield "round-empty", "#keypad"
    dealt_in = phone("#seats [data-progress=missing]").all()
    first, second, third, *others = [row.get_attribute("data-player") for row in dealt_in]
    phone.open_hand(first)
    yield "hand-start", "#number"
    phone.tap("a[href$='/tap']")
    yield "hand-tiplu", ".pack"
    phone.tap("button[value='7H']")
    yield "hand-tap", ".tally"
    phone.tap("#back")
    expect(phone("#number")).to_be_visible()
    phone.tap("#back")
    phone.set_winner(first)
    phone.photograph(first, "marriage")
    yield "verdict", "#verdict"
    phone.tap("#confirm button")
    phone.photograph(second, "doubtful")
    yield "confirm-doubts", ".doubt"
    phone.tap(".doubt a")
    yield "card", ".pack"
    phone.tap(".pack button[value='8H']")
    phone.tap("#rest summary")
    yield "confirm-rest", ".melds"
    phone.tap("a[href$='add/card']")
    phone.tap(".pack button[value='2S']")
    phone.tap("[data-photo-id]")
    yield "card-point", "#point .primary"
    phone.tap("#point .primary")
    phone.tap("#confirm button")
    phone.photograph(third, "tunnela")
    yield "confirm-tunnela", "#tunnela-9S"
    phone.tap("#tunnela-9S button[value=yes]")
    phone.tap("#confirm button")
    for name in others:
        phone.set_status(name, "unseen")
    yield "round", "#score [aria-disabled=false]"
    phone.tap("#extras summary")
    yield "round-more", "#discard"
    phone.tap("#extras summary")
    phone.score()
    phone.tap("#last-round")
    phone.tap("#every-point summary")
    yield "result", "#nets"


def _the_laptop(phone, _family):
    phone.open(phone.table + "links")
    yield "links", "#invite"
    phone.open(phone.table + "teach")
    yield "teach-first", "#next"
    for suit in SUITS:
        phone.choose_file("#next input[capture]", "image.jpg", suit_jpeg(suit))
    yield "teach-check", "#begin"
    phone("#begin [name=name]").fill("Slow")
    phone.tap("#begin button")
    yield "teach-running", "#progress[value='50']"
    phone.tap("#cancel")
    phone.tap("#stop button")
    yield "teach-stopped", "#stopped"
    phone.tap("#retry")
    phone("#begin [name=name]").fill("Quick")
    phone.tap("#begin button")
    yield "taught", "#outcome"


def save_pictures(folder):
    with chromium() as browser:
        for language, colours in product(("en", "ne"), ("light", "dark")):
            with tempfile.TemporaryDirectory() as home, ServerProcess(home) as server:
                phone = BrowserPhone(browser, server, viewport=SMALL_SCREEN, locale=language, color_scheme=colours)
                for name in every_screen(phone, dashain.FAMILY):
                    phone.page.screenshot(path=folder / f"{name}-{language}-{colours}.png", full_page=True)
                phone.context.close()


if __name__ == "__main__":
    save_pictures(Path(sys.argv[1]))
