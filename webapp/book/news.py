"""What a file, a link or a relay would bring to a book, for the preview before it is accepted."""

from collections import Counter
from typing import NamedTuple

from webapp.book import questions, statements
from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.evening import Evening
from webapp.book.statements import Balances


class News(NamedTuple):
    """`counts` has `rounds`, `corrected`, `taken_back`, `payments`, `payments_taken_back`, `deleted` and `questions`.

    `senders` has one new change by each author.
    """

    changes: int
    senders: list[Change]
    evenings: list[Evening]
    counts: Counter[str]
    moves: Balances


def news(before: Book, after: Book) -> News:
    new = [one for key, one in after.changes.items() if key not in before.changes]
    old_rounds, new_rounds = (
        {one.id: one.change.text for evening in book.evenings for one in evening.scored} for book in (before, after)
    )
    old_paid, new_paid = ({paid.id for paid in book.payments} for book in (before, after))
    old_evenings, new_evenings = ({evening.id for evening in book.evenings} for book in (before, after))
    asked = {one.key for one in questions.questions(before)}
    counts = Counter(
        rounds=len(new_rounds.keys() - old_rounds.keys()),
        corrected=sum(old_rounds.get(key, text) != text for key, text in new_rounds.items()),
        taken_back=len(old_rounds.keys() - new_rounds.keys()),
        payments=len(new_paid - old_paid),
        payments_taken_back=len(old_paid - new_paid),
        deleted=len(old_evenings - new_evenings),
        questions=sum(one.key not in asked for one in questions.questions(after)),
    )
    senders = list({(one.by, one.device): one for one in new if one.counter}.values())
    evenings = [evening for evening in after.evenings if evening.id not in old_evenings]
    return News(len(new), senders, evenings, +counts, statements.moves(before, after))
