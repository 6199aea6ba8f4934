"""Tells a change in a player's words: for the log, a preview and a question."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import scoring
from scoring import Rules
from webapp.book import log
from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.evening import Evening
from webapp.book.values import Answer, Cards, Deletion, Id, Name, Part, Payment, Play, Seats, Steps
from webapp.words import dates, older_log, rule_wording, wording
from webapp.words.i18n import N_, _, digits, money, number
from webapp.words.people import names

NOTHING = "–"
METHODS = {"cash": N_("Cash"), "esewa": N_("eSewa"), "khalti": N_("Khalti"), "bank": N_("Bank")}

_LABELS = {
    "person": N_("Name"),
    "title": N_("Name"),
    "evening": N_("Date"),
    "seats": N_("Seats"),
    "dealer": N_("Dealer"),
    "rate": N_("Money per point"),
    "currency": N_("Currency"),
    "rules": N_("House rules"),
    "ruling": N_("Fouls"),
    "payment": N_("Payment"),
    "coin": N_("Rounding"),
    "ended": N_("Ended"),
}
_RULINGS = {
    "paid": N_("{name}: paid to that round's winner"),
    "waived": N_("{name}: waived"),
    "carried": N_("{name}: carried to the next evening"),
}
_CAUTIONS = {
    "join": N_("The two books become one, on every phone that takes it in. This cannot be undone."),
    "take_out": N_(
        "The evening becomes a book of its own, with its own payments. Those over the whole book stay here."
    ),
    "overpaid": N_("That is more than they owe, so they will be owed the rest."),
    "same_round": N_("Another phone has just entered this very round. Save it only if it was really played twice."),
    "same_payment": N_("Another phone has just noted this very payment. Save it only if it was really paid twice."),
}
_TOLD_FIRST = ("evening", "deleted", "round", "payment", "seats")


def author(change: Change) -> str:
    return phone(change.by or change.device[:4].upper())


def phone(tag: str) -> str:
    """One that has not said whose it is goes by four hexadecimal digits."""
    return _("Phone {tag}", tag=tag) if len(tag) == 4 and set(tag) <= set("0123456789ABCDEF") else tag


def caution(code: str) -> str:
    return _(_CAUTIONS[code]) if code in _CAUTIONS else ""


def summary(book: Book, changes: Sequence[Change]) -> str:
    """Of one tap."""
    main = _main(changes)
    if not main.undo or (undone := log.replaced(book, main)) is None:
        return _sentence(book, main)
    if undone.undo:
        return _("Done again: {change}", change=_sentence(book, log.replaced(book, undone) or main))
    return _("Undone: {change}", change=_sentence(book, undone))


def details(book: Book, changes: Sequence[Change]) -> list[str]:
    """From what to what, beyond the summary."""
    main = _main(changes)
    if main.kind == "memo":
        return older_log.details(main.value)
    if main.kind == "evening" and not main.replaces:
        return []
    old = log.replaced(book, main)
    found = (
        list(_edits(book, old.value, main.value)) if main.kind == "round" and old and old.value and main.value else []
    )
    others = (one for one in changes if one is not main and one.kind != main.kind and one.kind != "person")
    return found + [_sentence(book, one) for one in others]


def subject(book: Book, change: Change) -> str:
    """The thing that a change sets."""
    if change.kind == "round":
        evening = book.every_evening.get(change.evening)
        round_ = evening.round(change.subject) if evening else None
        return _("Round {n}", n=round_.number) if round_ else _("A round")
    return _(_LABELS[change.kind]) if change.kind in _LABELS else _("Something")


def value(book: Book, change: Change | None) -> str:
    """What a change sets its thing to."""
    if change is None or change.is_none:
        return NOTHING
    found = change.value
    tell: dict[str, Callable[[], str]] = {
        "person": lambda: _name(found),
        "evening": lambda: wording.day(found),
        "seats": lambda: _seats(book, found),
        "dealer": lambda: names(book, found.person),
        "rate": lambda: _steps(book, change.evening, found, digits),
        "currency": lambda: _steps(book, change.evening, found, str),
        "rules": lambda: _steps(book, change.evening, found, _rules),
        "round": lambda: _play(book, found),
        "ruling": lambda: ", ".join(_(_RULINGS[ruling], name=names(book, one)) for one, ruling in found),
        "payment": lambda: payment(book, found),
        "coin": lambda: digits(found),
        "ended": lambda: _("Yes"),
        "title": lambda: str(found),
    }
    return tell[change.kind]() if change.kind in tell else NOTHING


def payment(book: Book, made: Payment) -> str:
    payer, payee, amount = names(book, made.payer), names(book, made.payee), money(made.amount, made.currency)
    paid = _("{payer} paid {payee} {amount}", payer=payer, payee=payee, amount=amount)
    return " · ".join(filter(None, (paid, made.method and _(METHODS[made.method]), made.note)))


def _main(changes: Sequence[Change]) -> Change:
    """A correction takes back the round's doubles first, so the last of a kind is the one that was meant."""
    return next((one for kind in _TOLD_FIRST for one in reversed(changes) if one.kind == kind), changes[-1])


def _sentence(book: Book, change: Change) -> str:
    old, new, what = log.replaced(book, change), change.value, subject(book, change)
    match change.kind:
        case "evening" if old is None:
            return _("The evening was started")
        case "person" if old is None and new:
            return _("{name} joined", name=new.name)
        case "round":
            return _round_sentence(book, what, old.value if old else None, new)
        case "payment" if new:
            return payment(book, new)
        case "payment":
            return _("Taken back: {change}", change=value(book, old))
        case "ended":
            return _("The evening was ended") if new else _("The evening was reopened")
        case "deleted":
            return _deletion(book.every_evening.get(change.evening), new)
        case "memo":
            return older_log.summary(new)
        case "answer":
            return _answer(book, new)
        case kind if kind not in _LABELS:
            return _("Something was changed")
    return f"{what}: {value(book, old)} → {value(book, change)}"


def _round_sentence(book: Book, what: str, old: Play | None, new: Play | None) -> str:
    if new is None:
        return _("Taken back: {change}", change=what)
    if old is None:
        return _("{round} was won by {name}", round=what, name=names(book, new.winner))
    if old.removed != new.removed:
        return _("{round} was removed", round=what) if new.removed else _("{round} was put back", round=what)
    return _("{round} was corrected", round=what)


def _deletion(evening: Evening | None, deletion: Deletion | None) -> str:
    title = dates.evening_title(evening) if evening else NOTHING
    if deletion is None:
        return _("The evening {evening} was kept", evening=title)
    if deletion.taken_out:
        return _("The evening {evening} was taken out of the book", evening=title)
    return _("The evening {evening} was deleted", evening=title)


def _answer(book: Book, answer: Answer | None) -> str:
    if answer is None:
        return _("An answer was taken back")
    if not (people := [name.name for one in answer.things if (name := book.of_evening("").value("person", one))]):
        return _("Answered: it counts once") if answer.verdict == "one" else _("Answered: both count")
    both = ", ".join(people)
    return (
        _("One person: {names}", names=both) if answer.verdict == "one" else _("Different people: {names}", names=both)
    )


def _name(name: Name) -> str:
    return f"{name.name} ({name.nepali})" if name.nepali else name.name


def _seats(book: Book, seats: Seats) -> str:
    playing = names(book, *(one for one in seats.order if one not in seats.bench))
    waiting = _("{playing} (sitting out: {names})", playing=playing, names=names(book, *seats.bench))
    return (waiting if seats.bench else playing) + (" ↻" if seats.rotation else "")


def _steps(book: Book, evening_id: Id, steps: Steps[Any], tell: Callable[[Any], str]) -> str:
    evening, told = book.every_evening.get(evening_id), [tell(steps[0][1])]
    for after, later in steps[1:] if evening else ():
        assert evening
        place = evening.places.get(after, len(evening.places))
        start = 1 + sum(evening.places[one.id] <= place for one in evening.rounds)
        told.append(_("from round {n}, {value}", n=start, value=tell(later)))
    return "; ".join(told)


def _rules(rules: Rules) -> str:
    own = scoring.rules_to_dict(rules)
    differing = (
        f"{rule_wording.label(key)} {rule_wording.value(key, getattr(rules, key))}" for key in own if key != "preset"
    )
    return ", ".join((rule_wording.preset_label(own["preset"]), *differing))


def _play(book: Book, play: Play) -> str:
    parts = ", ".join(f"{names(book, one.person)} {_hand(one)}" for one in play.parts if one.status != "out")
    told = _("{name} won: {parts}", name=names(book, play.winner), parts=parts)
    return " · ".join((told, *[f"×{number(play.multiplier)}"] * (play.multiplier != 1), *[_("Removed")] * play.removed))


def _hand(part: Part) -> str:
    if isinstance(part.hand, Cards):
        hand = _("{n} cards", n=len(part.hand.held))
    else:
        hand = "" if part.hand is None else number(part.hand)
    fouls = f"{_('Fouls')} {number(part.fouls)}" if part.fouls else ""
    return " ".join(filter(None, ("" if part.status == "seen" and hand else wording.status(part.status), hand, fouls)))


def _edits(book: Book, old: Play, new: Play) -> Iterator[str]:
    pairs = [
        (_("Winner"), names(book, old.winner), names(book, new.winner)),
        (_("Tiplu"), *(wording.card_label(play.tiplu) if play.tiplu else NOTHING for play in (old, new))),
        (_("Stakes"), number(old.multiplier), number(new.multiplier)),
    ]
    yield from (f"{label}: {before} → {after}" for label, before, after in pairs if before != after)
    earlier = {part.person: part for part in old.parts}
    for part in new.parts:
        if (was := earlier.get(part.person, Part(part.person, "out"))) != part:
            yield f"{names(book, part.person)}: {_hand(was)} → {_hand(part)}"
