"""What is sent to the family: who won tonight and over the book, and then what is still owed."""

from collections.abc import Callable, Iterator, Sequence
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


class Standing(NamedTuple):
    name: str
    figure: str
    sign: int


class Standings(NamedTuple):
    heading: str
    rows: list[Standing]


def choice() -> str:
    chosen = request.cookies.get(COOKIE, "")
    return chosen if chosen in CHOICES else language()


def text(book: Book, evening_id: Id, most: int = MOST_CHARACTERS) -> str:
    """To keep within `most` characters, the lists are cut, and say by how many lines."""
    evening, over_book = book.every_evening[evening_id], statements.of_book(book)
    with _speaking(CHOICES[choice()][0]):
        champion = _champion(evening)
        heading = [_title(book, evening), dates.both(evening.day), *filter(None, [champion])]
        parts = [
            (one.heading, [f"{row.name}: {row.figure}" for row in one.rows])
            for one in _standings(book, evening, over_book)
        ]
        parts += _owed(book, over_book)
        for kept in range(max(len(lines) for _heading, lines in parts), -1, -1):
            paragraphs = [heading, *([title, *_first(kept, lines)] for title, lines in parts)]
            if len(found := "\n\n".join(map("\n".join, paragraphs))) <= most:
                break
        return found


def picture(book: Book, evening_id: Id) -> dict[str, Any]:
    """What share.js draws. It has no link and no debts, so it can be forwarded."""
    evening = book.every_evening[evening_id]
    with _speaking(CHOICES[choice()][0]):
        records = statistics.records(book.evenings)
        awards = [
            (_say(label), _names(book, [key for key, value in values.items() if value == best]), number(best))
            for label, values in (
                (lambda: _("Biggest maal"), {key: one.biggest_maal for key, one in records.items()}),
                (lambda: _("Most often unseen"), {key: one.unseen for key, one in records.items()}),
            )
            if (best := max(values.values(), default=0))
        ]
        over_book = statements.of_book(book)
        leaders = _leaders({key: one.won for key, one in over_book[0].accounts.items()})
        return {
            "title": _title(book, evening),
            "day": dates.both(evening.day),
            "champion": (_say(lambda: _("Champion")), _names(book, leaders)) if leaders else None,
            "standings": _standings(book, evening, over_book),
            "awards": awards,
            "product": _say(lambda: _("Marriage Scorer")),
        }


@contextmanager
def _speaking(code: str) -> Iterator[None]:
    before, g.language = language(), code
    try:
        yield
    finally:
        g.language = before


def _say(words: Callable[[], str]) -> str:
    """In each of the post's languages."""
    said = []
    for code in CHOICES[choice()]:
        with _speaking(code):
            said.append(words())
    return " / ".join(dict.fromkeys(said))


def _names(book: Book, ids: Sequence[Id]) -> str:
    return _say(partial(people.names, book, *ids))


def _title(book: Book, evening: Evening) -> str:
    return " · ".join(filter(None, (book.title, evening.title))) or _say(lambda: _("Marriage"))


def _leaders(won: dict[Id, Decimal]) -> list[Id]:
    return [key for key, amount in won.items() if amount > 0 and amount == max(won.values())]


def _champion(evening: Evening) -> str:
    leaders = [evening.people[key] for key in _leaders({key: Decimal(one) for key, one in evening.points.items()})]
    return "🏆 " + _say(lambda: _("{name} wins", name=people.listed(leaders))) if leaders else ""


def _standings(book: Book, evening: Evening, over_book: Sequence[Statement]) -> list[Standings]:
    """Winnings, which no payment changes."""

    def ranked(heading: Callable[[], str], won: dict[Id, Decimal], currency: str) -> Standings:
        rows = [
            Standing(_names(book, [key]), messages.signed_money(amount, currency), (amount > 0) - (amount < 0))
            for key, amount in sorted(won.items(), key=lambda pair: -pair[1])
        ]
        return Standings(_say(heading), rows)

    def tonight() -> str:
        return f"{_('This evening')} · {ngettext('{n} round', '{n} rounds', len(evening.scored))}"

    def week() -> str:
        return ngettext("Over {n} evening", "Over {n} evenings", len(book.counted_evenings))

    found = [ranked(tonight, won, currency) for currency, won in evening.money.items()]
    if len(book.counted_evenings) > 1 and not book.lacks_part:
        won = {one.currency: {key: account.won for key, account in one.accounts.items()} for one in over_book}
        found += [ranked(week, amounts, currency) for currency, amounts in won.items() if any(amounts.values())]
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
