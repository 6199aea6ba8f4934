"""Puts what two phones did unaware of each other as a plain question."""

from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.questions import Option, Question
from webapp.words import changes, dates
from webapp.words.i18n import N_, _, ngettext
from webapp.words.people import listed

_ASKED = {
    ("double", "round"): N_("Two phones entered the same round. It counts once."),
    ("double", "payment"): N_("Two phones noted the same payment. It counts once."),
    ("double", "person"): N_("Two phones each added this name. It counts as one person."),
    ("fork", "round"): N_("Two phones entered different rounds at the same time. All count."),
    ("fork", "payment"): N_("Two phones noted different payments between the same two people. Both count."),
    ("fork", "evening"): N_("Two phones each started an evening with the same people that day. Both count."),
    ("played_on", "deleted"): N_("One phone deleted this evening while another played on in it. It is kept."),
}
_ANSWERS = {
    ("one", "round"): N_("It was played once"),
    ("both", "round"): N_("Count them all"),
    ("one", "payment"): N_("It was paid once"),
    ("both", "payment"): N_("Count both"),
    ("one", "person"): N_("One person"),
    ("both", "person"): N_("Two people"),
    ("both", "evening"): N_("Count both"),
    ("keep", "deleted"): N_("Keep it"),
    ("delete", "deleted"): N_("Delete it"),
}
_MOST_LINES = 6


def asked(book: Book, question: Question) -> str:
    first = question.changes[0]
    if question.code == "clash":
        return _("{what}: two phones changed it differently. Which is right?", what=changes.subject(book, first))
    return _(_ASKED[question.code, first.kind])


def where(book: Book, question: Question) -> str:
    evening = book.every_evening.get(question.changes[0].evening)
    return dates.evening_title(evening) if evening else ""


def lines(book: Book, question: Question) -> list[str]:
    """What was entered, and by whom. The versions of a clash are told on its buttons."""
    if question.code in ("clash", "played_on"):
        return []
    told = [f"{changes.author(one)}: {_entered(book, one)}" for one in question.changes[:_MOST_LINES]]
    return told + ["…"] * (len(question.changes) > _MOST_LINES)


def answer(book: Book, question: Question, option: Option) -> str:
    if option.code == "version":
        version = option.changes[0]
        return f"{changes.author(version)}: {_('Taken back') if version.is_none else changes.value(book, version)}"
    if option.code == "only":
        return _("Count only what {who} entered", who=changes.author(option.changes[0]))
    return _(_ANSWERS[option.code, question.changes[0].kind])


def _entered(book: Book, change: Change) -> str:
    if change.kind != "evening":
        return changes.value(book, change)
    evening = book.every_evening[change.evening]
    return f"{ngettext('{n} round', '{n} rounds', len(evening.scored))} · {listed(evening.players)}"
