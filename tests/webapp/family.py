"""Devices that keep a book with no store and no page."""

import secrets
from datetime import date
from decimal import Decimal

from scoring import Rules
from webapp.book import edits, questions, statements
from webapp.book.book import Book
from webapp.book.evening import Terms
from webapp.book.tap import Author, Tap
from webapp.book.values import Part, Play, Seats

NOW = 1_792_600_000
DAY = date(2026, 10, 21)
TERMS = Terms(Decimal(1), "Rs", Rules())


class Device:
    def __init__(self, name="", device=None, now=NOW):
        self.book, self.author = Book(), Author(device or secrets.token_hex(5), "0001", name, now)

    def do(self, edit, *args, **kwargs):
        self.tap = Tap(self.book, self.author)
        answer = edit(self.tap, *args, **kwargs)
        self.book = self.tap.book
        return answer

    def take(self, *others):
        for other in others:
            self.book = self.book.plus(other.book.changes.values())
        return self

    def id(self, name):
        return self.book.people.named(name).id

    @property
    def evening(self):
        return self.book.evenings[-1]

    def start(self, names="Asha Bikash Chandra", terms=TERMS, day=DAY):
        def start(tap):
            return edits.start_evening(
                tap, day, Seats(tuple(edits.person_named(tap, one) for one in names.split())), terms
            )

        return self.do(start)

    def play_of(self, winner, evening=None, fouls=(), **maal):
        """Those with no maal are unseen, but for the winner."""
        evening, maal = evening or self.evening, {winner: 0} | maal
        people = [evening.people[one] for one in evening.seats.order]
        parts = tuple(
            Part(one.id, "out")
            if one.id in evening.seats.bench
            else Part(one.id, "seen" if one.name in maal else "unseen", maal.get(one.name), int(one.name in fouls))
            for one in people
        )
        return Play(parts, self.id(winner), evening.dealer)

    def play(self, winner, evening=None, **maal):
        return self.do(edits.score_round, (evening or self.evening).id, self.play_of(winner, evening, **maal))

    def correct(self, number, winner, evening=None, **maal):
        evening = evening or self.evening
        self.do(edits.edit_round, evening.id, evening.numbered(number).id, self.play_of(winner, evening, **maal))

    def pay(self, payer, payee, amount, evening_id="", currency="Rs"):
        return self.do(edits.record_payment, evening_id, self.id(payer), self.id(payee), Decimal(amount), currency)

    def named(self, balances, currency="Rs"):
        return {self.book.people[key].name: amount for key, amount in balances.get(currency, {}).items()}

    def balances(self, currency="Rs"):
        return self.named(statements.balances(self.book), currency)

    @property
    def questions(self):
        return questions.questions(self.book)

    def answer(self, code, which=0):
        (question,) = self.questions
        places = [place for place, option in enumerate(question.options) if option.code == code]
        self.do(questions.answer, question.key, places[which])


def swap(*devices):
    for device in devices:
        device.take(*devices)
