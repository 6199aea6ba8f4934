"""A phone without a script: it follows the pages' own links and sends their own forms."""

import re
from dataclasses import dataclass

import httpx
from bs4 import BeautifulSoup

NAMES = ("Asha", "Bikash", "Chandra")


@dataclass
class Form:
    action: str
    data: dict
    files: dict | None = None


class Phone:
    def __init__(self, client):
        self.client = client
        self.url = "/"

    @classmethod
    def on_app(cls, app, address="192.0.2.7", host="laptop.test", language="en"):
        """The addresses are only labels on requests handed straight to the app; nothing is sent anywhere."""
        return cls._with(httpx.WSGITransport(app, remote_addr=address), f"http://{host}", language)

    @classmethod
    def on_server(cls, url):
        return cls._with(None, url, "en")

    @classmethod
    def _with(cls, transport, url, language):
        headers = {"Accept-Language": language}
        return cls(
            httpx.Client(
                transport=transport, base_url=url, headers=headers, follow_redirects=True, trust_env=False, timeout=120
            )
        )

    def open(self, url=None):
        return self._show(self.client.get(url or self.url))

    def form(self, selector, **fields):
        """What tapping this button, or sending this form, would post."""
        element = self.one(selector)
        form = element if element.name == "form" else element.find_parent("form")
        data = {}
        for field in form.select("input[type=hidden], input[type=text], input[checked]"):
            data.setdefault(field["name"], []).append(field.get("value", ""))
        for option in form.select("option[selected]"):
            data[option.parent["name"]] = option["value"]
        if element.name == "button" and element.has_attr("name"):
            data[element["name"]] = element["value"]
        files = {name: value for name, value in fields.items() if isinstance(value, tuple)}
        data |= {name: fields[name] for name in fields if name not in files}
        return Form(element.get("formaction", form["action"]), data, files or None)

    def send(self, form):
        return self._show(self.client.post(form.action, data=form.data, files=form.files))

    def attempt(self, selector, **fields):
        return self.send(self.form(selector, **fields))

    def tap(self, selector, **fields):
        element = self.one(selector)
        response = self.open(element["href"]) if element.name == "a" else self.attempt(selector, **fields)
        assert response.status_code == 200, self.refusal
        return response

    def one(self, selector):
        element = self.page.select_one(selector)
        assert element is not None, f"no {selector} on {self.url}"
        return element

    def has(self, selector):
        return self.page.select_one(selector) is not None

    def text(self, selector="main"):
        return " ".join(self.one(selector).get_text(" ").replace("\ufe0e", "").split())

    def _show(self, response):
        """Like the script, stay on the page when refused."""
        page = BeautifulSoup(response.text, "html.parser")
        refusal = page.select_one("[data-refusal]")
        self.refusal = refusal.get_text() if refusal else None
        if response.status_code == 200:
            self.page, self.url = page, response.url.raw_path.decode()
        return response

    # What players do.

    def start_evening(self, names=NAMES, **fields):
        self.open("/new")
        self.tap("main form", player=list(names), **fields)
        self.table = self.url
        return self

    def join(self, other):
        self.table = other.table
        self.open(other.url)
        return self

    def start_round(self, tiplu="7H", winner="Asha"):
        self.open(self.table)
        self.tap("#start")
        self.round = self.url
        if tiplu:
            self.set_tiplu(tiplu)
        if winner:
            self.set_winner(winner)

    def tiplu_form(self, tiplu):
        self.tap("#tiplu")
        return self.form(f".tiplu button[value='{tiplu}']")

    def set_tiplu(self, tiplu):
        assert self.send(self.tiplu_form(tiplu)).status_code == 200, self.refusal

    def winner_form(self, name):
        return self.form(f"[data-player='{name}'] [data-wins]")

    def set_winner(self, name):
        assert self.send(self.winner_form(name)).status_code == 200, self.refusal

    def add_foul(self, name):
        self.tap(f"button[aria-label='One more foul for {name}']")

    def score(self):
        """Ends on the round's result."""
        number = int(re.search(r"\d+", self.text("h1")).group())
        self.tap("#score")
        self.open(f"{self.table}rounds/{number}")

    def set_status(self, name, status):
        self.tap(f"[data-player='{name}'] .status", status=status)

    def open_hand(self, name):
        self.tap(f"[data-player='{name}'] [data-opens-hand]")

    def tap_in(self, name, **copies):
        self.open_hand(name)
        self.tap("a[href$='/tap']")
        self.tap("main form", **copies)

    def maal_form(self, name, maal):
        return self.form(f"[data-player='{name}'] form.number", maal=str(maal))

    def type_maal(self, name, maal):
        assert self.send(self.maal_form(name, maal)).status_code == 200, self.refusal

    def upload_form(self, name, hand):
        from tests.webapp import scripted  # needs Pillow, which one test takes away

        return self.form(f"[data-player='{name}'] form[data-photo]", photo=("hand.jpg", scripted.photo(hand)))

    def upload(self, name, hand):
        assert self.send(self.upload_form(name, hand)).status_code == 200, self.refusal

    def play_round(self, winner="Asha", **maal):
        """Those who are given maal are seen; the others are unseen."""
        self.start_round(None, winner)
        for panel in self.page.select("[data-progress=missing]"):
            name = panel["data-player"]
            if name in maal:
                self.type_maal(name, maal[name])
            else:
                self.set_status(name, "unseen")
        self.score()

    def points(self, selector="#nets"):
        rows = self.page.select(f"{selector} [data-player]")
        return {row["data-player"]: int(row.select_one(".figure").text.replace("−", "-")) for row in rows}

    def totals(self):
        self.open(self.table)
        return self.points("#totals")
