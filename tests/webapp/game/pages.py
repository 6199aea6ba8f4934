"""The game without Flask: a file, and pages that send it actions."""

import itertools
from decimal import Decimal

from scoring import Rules
from webapp.game import startup
from webapp.game.action import Sender
from webapp.game.actions import hand
from webapp.game.actions import round as round_actions
from webapp.game.actions.evening import start_evening
from webapp.game.actions.settings import Settings
from webapp.store import database, journal, log, tables

_serial = itertools.count()


def open_store(folder):
    path = folder / database.FILE_NAME
    database.prepare(path)
    db = database.connect(path)
    db.execute("PRAGMA synchronous = OFF")
    startup.catch_up(db)
    return db


def facts(db):
    """Every stored fact, by table and key."""
    return {
        (source, *(row[column] for column in key)): {name: row[name] for name in row.keys() if name != "revision"}  # noqa: SIM118
        for source, key in journal.KEYS.items()
        if source != "actions"
        for row in db.execute(f"SELECT * FROM {source}")
    }


class Page:
    """It knows what there was when it was last drawn."""

    def __init__(self, db, secret="", device="phone"):
        self.db, self.secret, self.device = db, secret, device
        self.draw()

    def draw(self):
        self.seen, self.tab = log.latest_id(self.db), f"tab-{next(_serial)}"
        self.table = tables.by_secret(self.db, self.secret)
        return self

    def sender(self, agreed=True):
        return Sender(self.device, f"key-{next(_serial)}", self.seen, self.tab, self.secret, agreed=agreed)

    def send(self, action, *args):
        return action(self.db, self.sender(), *args)

    def do(self, action, *args):
        """From a fresh page."""
        answer = self.draw().send(action, *args)
        self.draw()
        return answer

    def start(self, names, rate="1", currency="Rs", rules=None, book_with=None):
        settings = Settings("", Decimal(rate), currency, rules or Rules())
        secret = Page(self.db, "", self.device).send(start_evening, names, settings, "", book_with)
        return Page(self.db, secret, self.device)

    def enter(self, round_id, winner, maal):
        """`maal` is by seat; None is unseen."""
        for player, own in zip(self.table.players, maal, strict=True):
            self.do(round_actions.set_status, round_id, player.id, "unseen" if own is None else "seen")
            if own is not None:
                self.do(hand.type_maal, round_id, player.id, own)
        self.do(round_actions.set_winner, round_id, self.table.players[winner].id)
        return self.do(round_actions.score_round, round_id)

    def play(self, winner, maal):
        return self.enter(self.do(round_actions.start_round), winner, maal)
