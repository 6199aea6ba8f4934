"""Phones with no browser. This does the page's part in the exchange, with nothing signed or encrypted."""

import json
import secrets
import time

from tests.webapp.moving import held_by
from tests.webapp.phone import Phone
from webapp.app import build_app
from webapp.hosts.phone.facts import ENVIRON_KEY, Facts
from webapp.hosts.phone.host import PhoneHost
from webapp.store import books
from webapp.web.context import db, writing

SITE = "http://localhost/scorer/"


class Relay:
    """Keeps the newest at each address, and like strfry refuses what is 15 minutes ahead or three years old."""

    def __init__(self):
        self.events, self.published = {}, []

    def publish(self, event):
        old = self.events.get(address := (event["pubkey"], event["d"]))
        if -94_608_000 < event["created_at"] - time.time() < 900 and (
            not old or event["created_at"] > old["created_at"]
        ):
            self.events[address] = event
            self.published.append(event)

    def query(self, wanted):
        return [
            one
            for one in self.events.values()
            if one["pubkey"] in wanted["authors"]
            and one["b"] in wanted["#b"]
            and one["d"] in wanted.get("#d", [one["d"]])
        ]


class SitePhone(Phone):
    """On a site with relays. `clock` is how many seconds out its clock is, as the relays see it."""

    @classmethod
    def in_folder(cls, folder, relay, language="en"):
        app = build_app(folder, PhoneHost())
        phone, inner = cls.on_app(app, language=language), app.wsgi_app
        phone.app, phone.relay, phone.clock = app, relay, 0
        phone.public, phone.facts = secrets.token_hex(32), {"site": SITE, "relays": True}
        app.wsgi_app = lambda environ, start: inner(environ | {ENVIRON_KEY: Facts(**phone.facts)}, start)
        phone.exchange(signer=[secrets.token_hex(32), phone.public])
        return phone

    def exchange(self, **told):
        nothing = {"signer": None, "arrived": [], "stopped": [], "known": [], "read": []}
        response = self.client.post("/relays", json=nothing | {"now": int(time.time()) + self.clock} | told)
        return response.raise_for_status().json()

    def sync(self):
        """Until there is nothing more to read or send. Gives the plans, and notes the events that were refused."""
        arrived, read, stopped, self.refused = [], [], [], []
        seen = set()
        for _ in range(10):
            answer = self.exchange(arrived=arrived, read=read, stopped=stopped)
            self.refused += answer["refused"]
            arrived, plans = [], answer["channels"]
            for plan in plans:
                found = [one for one in self.relay.query(plan["filter"]) if one["id"] not in plan["events"]]
                found = [one for one in found if (one["id"], str(plan["filter"])) not in seen]
                seen |= {(one["id"], str(plan["filter"])) for one in found}
                found += [self.sealed(plan, *draft) for draft in plan["drafts"]]
                arrived += [[plan["book"], plan["key"], one["d"], one["text"], one] for one in found]
            is_quiet = not arrived and all(plan["isDrafted"] for plan in plans)
            read, stopped = [plan["filter"] for plan in plans], [plan["book"] for plan in plans if is_quiet]
            if is_quiet:
                for plan in plans:
                    for event in plan["events"].values():
                        self.relay.publish(json.loads(event))
                if not any(plan["isStopping"] for plan in plans):
                    return plans
        raise AssertionError("the exchange does not come to rest")

    def sealed(self, plan, slot, created_at, text):
        event = {"id": secrets.token_hex(32), "pubkey": self.public, "created_at": created_at}
        return event | {"d": slot, "b": plan["topic"], "text": text}

    def add(self, changes):
        """To its one book, as if they had been made here."""
        with self.app.test_request_context(), writing():
            kept = books.load(db(), *books.listed(db(), "", owner=True))
            books.save(db(), kept, kept.book.plus(changes), "")

    # What players do.

    def link(self):
        self.open(self.table + "send")
        return self.one("[data-link]")["data-link"]

    def offer(self, link):
        self.open("/paste")
        self.tap("form:has([name=link])", link=link)

    def follow(self, link):
        self.offer(link)
        if self.has("#accept"):
            self.tap("#accept")
        self.table = self.url
        return self

    def take_over(self):
        self.open(self.table)
        self.tap("#keep")
        return self

    def change(self, selector):
        self.open(self.table + "relays")
        self.tap(selector)

    @property
    def step(self):
        self.open(self.table)
        return self.one("#in-step")["data-step"] if self.has("#in-step") else "private"

    @property
    def book(self):
        return held_by(self).book


def sync(*phones):
    for phone in (*phones, *phones):
        phone.sync()
