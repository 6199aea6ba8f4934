"""Random books, against a plain sum that shares no code with the game."""

import copy
import random
from collections import Counter, defaultdict
from contextlib import closing
from decimal import Decimal
from fractions import Fraction

import pytest

from scoring import Rules
from scoring.balances import Transfer
from tests.webapp.game.pages import Page, facts, open_store
from webapp.exchange import files
from webapp.game import copying, statements
from webapp.game.actions import book as book_actions
from webapp.game.actions import history, importing, money, settings
from webapp.game.actions.undo import undo
from webapp.store import books, log, payments, tables

# The spellings in one row never sit at one table. The last two of a row are the same person without being told.
SPELLINGS = [("Aama", "Asha Rai", "ASHARAI"), ("Bikas", "Bikash", " bikash"), ("चन्द्रा", "चन्द्र"), ("Didi", "Dipa")]


def key(name):
    return "".join(name.lower().split())


class Notebook:
    """Seen fee 3, unseen fee 10: a loser pays total maal + fee - own maal x players, to the winner."""

    def __init__(self):
        self.evenings, self.paid, self.merged = [], [], {}

    def balances(self):
        owed = defaultdict(Fraction)
        for evening in self.evenings:
            names, currency = evening["names"], evening["currency"]
            for round_ in (one for one in evening["rounds"] if not one["removed"]):
                total = sum(maal or 0 for maal in round_["maal"])
                for seat, maal in enumerate(round_["maal"]):
                    points = total + (10 if maal is None else 3) - (maal or 0) * len(names)
                    self._move(owed, currency, names[seat], names[round_["winner"]], points * Fraction(round_["rate"]))
        for payer, payee, amount, currency in self.paid:
            self._move(owed, currency, payee, payer, Fraction(amount))
        return {person: amount for person, amount in owed.items() if amount}

    def _move(self, owed, currency, source, target, amount):
        for name, sign in ((source, -1), (target, 1)):
            owed[currency, self.merged.get(key(name), key(name))] += sign * amount


class RandomBook:
    def __init__(self, db, rng):
        self.db, self.rng, self.notebook, self.secrets = db, rng, Notebook(), []
        self.new_evening()
        self.page(0).do(book_actions.start_book, "Dashain", [])

    def page(self, place):
        return Page(self.db, self.secrets[place])

    @property
    def book(self):
        return books.by_id(self.db, self.page(0).table.book_id)

    def statements(self):
        return statements.of_book(self.db, self.book, tables.in_book(self.db, self.book.id))

    def balances(self):
        found = {
            (one.currency, key(name)): own.balance for one in self.statements() for name, own in one.accounts.items()
        }
        return {person: Fraction(amount) for person, amount in found.items() if amount}

    def exported(self):
        return files.read(files.write(copying.of_book(self.db, self.book)), "book.json")

    def new_evening(self):
        names = [self.rng.choice(row) for row in self.rng.sample(SPELLINGS, self.rng.randint(2, 4))]
        currency, book_with = self.rng.choice(["Rs", "Rs", "$"]), self.page(0).table.id if self.secrets else None
        self.secrets.append(Page(self.db).start(names, "1", currency, book_with=book_with).secret)
        self.notebook.evenings.append({"names": names, "currency": currency, "rate": "1", "rounds": []})

    def play(self, page, evening):
        evening["rounds"].append(self._round(evening) | {"rate": evening["rate"], "removed": False})
        page.play(evening["rounds"][-1]["winner"], evening["rounds"][-1]["maal"])

    def edit(self, page, evening):
        for number, round_ in self._some_round(evening):
            if not round_["removed"]:
                round_ |= self._round(evening)
                page.enter(page.do(history.start_edit, number), round_["winner"], round_["maal"])

    def remove(self, page, evening):
        for number, round_ in self._some_round(evening):
            page.do(history.restore_round if round_["removed"] else history.remove_round, number)
            round_["removed"] = not round_["removed"]

    def change_rate(self, page, evening):
        evening["rate"], start = (
            self.rng.choice(["0.125", "2.50", "10"]),
            self.rng.randint(1, len(evening["rounds"]) + 1),
        )
        page.do(
            settings.change_settings,
            settings.Settings("", Decimal(evening["rate"]), evening["currency"], Rules()),
            start,
        )
        for round_ in evening["rounds"][start - 1 :]:
            round_["rate"] = evening["rate"]

    def pay(self, page, _evening):
        over_book = self.rng.random() < 0.5
        page.do(money.set_coin, Decimal(self.rng.choice([0, 5])))
        statement = self.rng.choice(self.statements() if over_book else statements.of_evening(self.db, page.table))
        for one in statement.suggested[:1]:
            amount = self.rng.choice([one.amount, Decimal("7.5")])
            page.do(money.record_payment, Transfer(one.payer, one.payee, amount), statement.currency, over_book)
            self.notebook.paid.append((one.payer, one.payee, amount, statement.currency))

    def merge(self, page, _evening):
        known = statements.people_in(
            self.book, tables.in_book(self.db, self.book.id), payments.in_book(self.db, self.book)
        )
        by_key = {key(name): name for name in known.names}
        other, person = map(key, self.rng.choice(SPELLINGS)[:2])
        if self.notebook.merged.pop(other, None):
            page.do(book_actions.unmerge_people, other)
        elif other in by_key and person in by_key:
            page.do(book_actions.merge_people, by_key[other], by_key[person])
            self.notebook.merged[other] = person

    def _round(self, evening):
        winner = self.rng.randrange(len(evening["names"]))
        maal = [self.rng.choice([None, 0, 5, 13]) for _ in evening["names"]]
        maal[winner] = maal[winner] or 0
        return {"winner": winner, "maal": maal}

    def _some_round(self, evening):
        return self.rng.sample(list(enumerate(evening["rounds"], 1)), min(1, len(evening["rounds"])))


def bring_in(db, copy_of_book):
    """As the page does it. Gives the book's balances on that device."""
    home = Page(db)
    way_in = importing.way_in(db, home.sender(), copy_of_book)
    if way_in:
        Page(db, way_in.secret).do(importing.merge_book, copy_of_book)
    there = RandomBook.__new__(RandomBook)
    there.db, there.secrets = db, [way_in.secret if way_in else home.do(importing.import_book, copy_of_book)]
    return there.balances()


@pytest.mark.parametrize("seed", range(4))
def test_the_balances_are_the_plain_sum_here_and_on_a_second_device(tmp_path, seed):
    rng, done, old_files = random.Random(seed), Counter(), []
    with closing(open_store(tmp_path / "a")) as db, closing(open_store(tmp_path / "b")) as second:
        book = RandomBook(db, rng)
        steps = [book.play] * 4 + [book.edit, book.remove, book.change_rate, book.pay, book.pay, book.merge, book.merge]
        for turn in range(50):
            if turn % 12 == 3:
                book.new_evening()
            place, step = rng.randrange(len(book.secrets)), rng.choice(steps)
            before, last_id = copy.deepcopy(book.notebook), log.latest_id(db)
            step(book.page(place), book.notebook.evenings[place])
            last = log.by_id(db, log.latest_id(db))[0]
            if last.id > last_id and last.weight == "major" and last.kind != "score_round" and rng.random() < 0.3:
                book.page(place).do(undo, last.id)
                book.notebook = before
                done["undo"] += 1
            done[last.kind] += 1
            assert book.balances() == book.notebook.balances()
            assert all(sum(own.balance for own in one.accounts.values()) == 0 for one in book.statements())
            if turn % 7 == 6:
                old_files.append(book.exported())
                assert bring_in(second, old_files[-1]) == book.notebook.balances()
                stored = facts(db)
                assert bring_in(db, rng.choice(old_files)) == book.notebook.balances()
                assert facts(db) == stored
    assert done["undo"] and done["record_payment"] and done["score_round"] > 5
