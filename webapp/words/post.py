"""What is sent to the family: who won tonight and over the book, and then what is still owed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from flask import g, request

from webapp.book import questions, statements, statistics
from webapp.book.book import Book
from webapp.book.evening import Evening
from webapp.book.statements import Statement
from webapp.book.values import Id
from webapp.words import dates, messages, people
from webapp.words.i18n import _, language, ngettext, number, signed

COOKIE = "post"
CHOICES = {"en": ("en",), "ne": ("ne",), "both": ("en", "ne")}
MOST_CHARACTERS = 900
"""Leaves room for the link in a message of 2,000."""


class Winnings(NamedTuple):
    """Of the evening or the book, in one currency. No payment changes them."""

    heading: Callable[[], str]
    currency: str
    won: Mapping[Id, Decimal]

    @property
    def ranked(self) -> list[Id]:
        return sorted(self.won, key=lambda key: -self.won[key])

    @property
    def leaders(self) -> list[Id]:
        return _best(self.won)

    def figure(self, person: Id) -> str:
        return messages.signed_money(self.won[person], self.currency) if person in self.won else ""


def choice() -> str:
    chosen = request.cookies.get(COOKIE, "")
    return chosen if chosen in CHOICES else language()


def text(book: Book, evening_id: Id, most: int = MOST_CHARACTERS) -> str:
    """To keep within `most` characters, the lists are cut, and say by how many lines."""
    evening, over_book = book.every_evening[evening_id], statements.of_book(book)
    with _speaking(CHOICES[choice()][0]):
        parts = [
            (
                _say(one.heading),
                [f"{'🏆 ' * (key in one.leaders)}{_names(book, [key])}: {one.figure(key)}" for key in one.ranked],
            )
            for one in _winnings(book, evening, over_book)
        ]
        parts += _owed(book, over_book)
        heading = [_title(book, evening), dates.both(evening.day)]
        for kept in range(max(len(lines) for _heading, lines in parts), -1, -1):
            paragraphs = [heading, *([title, *_first(kept, lines)] for title, lines in parts)]
            if len(found := "\n\n".join(map("\n".join, paragraphs))) <= most:
                break
        return found


def picture(book: Book, evening_id: Id) -> dict[str, Any]:
    """What share.js draws. It has no link and no debts, so it can be forwarded."""
    evening = book.every_evening[evening_id]
    with _speaking(CHOICES[choice()][0]):
        by_currency: dict[str, list[Winnings]] = {}
        for one in _winnings(book, evening, statements.of_book(book)):
            by_currency.setdefault(one.currency, []).append(one)
        champions = [columns[-1] for columns in by_currency.values() if columns[-1].leaders]
        records = statistics.records([evening] if book.lacks_part else book.evenings)
        awards = (
            (lambda: _("Biggest maal"), {key: one.biggest_maal for key, one in records.items()}),
            (lambda: _("Most often unseen"), {key: one.unseen for key, one in records.items()}),
        )
        return {
            "title": _title(book, evening),
            "day": dates.both(evening.day),
            "champions": [
                (_say(lambda: _("Champion")), _names(book, one.leaders), one.figure(one.leaders[0]))
                for one in champions[:1]
            ],
            "tables": [_table(book, columns) for columns in by_currency.values()],
            "awards": [
                (_say(label), _names(book, _best(values)), number(max(values.values())))
                for label, values in awards
                if _best(values)
            ],
            "product": _say(lambda: _("Marriage Scorer")),
        }


def _table(book: Book, columns: Sequence[Winnings]) -> dict[str, object]:
    """Tonight beside the week, in the week's order."""
    rows = [
        (_names(book, [key]), [(one.figure(key), int(one.won.get(key, Decimal(0)).compare(0))) for one in columns])
        for key in columns[-1].ranked
    ]
    return {"headings": [_in_each_language(one.heading) for one in columns], "rows": rows}


@contextmanager
def _speaking(code: str) -> Iterator[None]:
    before, g.language = language(), code
    try:
        yield
    finally:
        g.language = before


def _in_each_language(words: Callable[[], str]) -> list[str]:
    said = []
    for code in CHOICES[choice()]:
        with _speaking(code):
            said.append(words())
    return list(dict.fromkeys(said))


def _say(words: Callable[[], str]) -> str:
    return " / ".join(_in_each_language(words))


def _names(book: Book, ids: Sequence[Id]) -> str:
    return _say(partial(people.names, book, *ids))


def _title(book: Book, evening: Evening) -> str:
    return " · ".join(filter(None, (book.title, evening.title))) or _say(lambda: _("Marriage"))


def _best(values: Mapping[Id, Decimal] | Mapping[Id, int]) -> list[Id]:
    return [key for key, value in values.items() if value > 0 and all(value >= other for other in values.values())]


def _winnings(book: Book, evening: Evening, over_book: Sequence[Statement]) -> list[Winnings]:
    def tonight() -> str:
        return f"{_('This evening')} · {ngettext('{n} round', '{n} rounds', len(evening.scored))}"

    def week() -> str:
        return ngettext("Over {n} evening", "Over {n} evenings", len(book.counted_evenings))

    found = [Winnings(tonight, currency, won) for currency, won in evening.money.items()]
    if len(book.counted_evenings) > 1 and not book.lacks_part:
        won = {one.currency: {key: account.won for key, account in one.accounts.items()} for one in over_book}
        found += [Winnings(week, currency, amounts) for currency, amounts in won.items() if any(amounts.values())]
    return found


def _owed(book: Book, over_book: Sequence[Statement]) -> list[tuple[str, list[str]]]:
    """Over the whole book, so that nothing is demanded that was paid on another evening."""
    if book.lacks_part or book.has_newer:
        return [(_say(lambda: _("What is owed needs the whole book.")), [])]
    debts = [_say(partial(messages.debt, book, debt, one.currency)) for one in over_book for debt in one.suggested]
    carried = any(one.carried for one in over_book)
    found = [(_say(lambda: _("Still to pay") if debts else messages.nothing_owed(carried)), debts)]
    if questions.questions(book) or any(map(messages.loose_ends, book.evenings)):
        found.append((_say(lambda: _("Not final: something is still to be settled in the book.")), []))
    return found


def _first(most: int, lines: list[str]) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"… {signed(len(lines) - most)}"]
