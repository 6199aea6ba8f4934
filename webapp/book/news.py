"""What a file, a link or a relay would bring to a book, for the preview before it is accepted."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from webapp.book import questions, statements
from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.evening import Evening
from webapp.book.statements import Balances
from webapp.book.values import Id


class News(NamedTuple):
    """`counts` has `rounds`, `corrected`, `taken_back`, `payments`, `payments_taken_back`, `deleted` and `questions`.

    `senders` has one new change by each author.
    """

    changes: int
    senders: list[Change]
    evenings: list[Evening]
    counts: Counter[str]
    moves: Balances


def _rounds(book: Book) -> dict[Id, Hashable]:
    return {
        one.id: (evening.id, frozenset((each.person, each.points) for each in one.results))
        for evening in book.evenings
        for one in evening.scored
    }


def _payments(book: Book) -> dict[Id, Hashable]:
    return {key: (made.payer, made.payee, made.amount, made.currency) for key, _evening, made, _change in book.payments}


def _came_and_went(old: dict[Id, Hashable], new: dict[Id, Hashable]) -> tuple[int, int]:
    """Another device's double that only takes the place of this one's is neither."""
    came, went = (Counter(one[key] for key in one.keys() - other.keys()) for one, other in ((new, old), (old, new)))
    return (came - went).total(), (went - came).total()


def news(before: Book, after: Book) -> News:
    new = [one for key, one in after.changes.items() if key not in before.changes]
    old_rounds, new_rounds = (
        {one.id: one.change.text for evening in book.evenings for one in evening.scored} for book in (before, after)
    )
    rounds, taken_back = _came_and_went(_rounds(before), _rounds(after))
    payments, payments_taken_back = _came_and_went(_payments(before), _payments(after))
    old_evenings, new_evenings = ({evening.id for evening in book.evenings} for book in (before, after))
    asked = {one.key for one in questions.questions(before)}
    counts = Counter(
        rounds=rounds,
        corrected=sum(old_rounds.get(key, text) != text for key, text in new_rounds.items()),
        taken_back=taken_back,
        payments=payments,
        payments_taken_back=payments_taken_back,
        deleted=len(old_evenings - new_evenings),
        questions=sum(one.key not in asked for one in questions.questions(after)),
    )
    senders = list({(one.by, one.device): one for one in new if one.counter}.values())
    evenings = [evening for evening in after.evenings if evening.id not in old_evenings]
    return News(len(new), senders, evenings, +counts, statements.moves(before, after))
