"""Words the log and the game's refusals.

Each subject has a module with `SUMMARIES`, by kind of action, and `REFUSALS`, by code. Their placeholders are the
facts that the action noted. A fact whose name ends in `card`, `status` or `amount` is worded as one.
"""

from collections.abc import Mapping
from typing import Any

import scoring
from scoring.formats.amounts import parse_amount
from webapp.book.refusal import Overtaken, Refused
from webapp.records.hand import CARDS
from webapp.records.log import Logged
from webapp.words import (
    book_actions,
    carpet_actions,
    evening_actions,
    round_actions,
    rule_wording,
    storage_wording,
    wording,
)
from webapp.words.i18n import _, digits, money

_SUBJECTS = (book_actions, carpet_actions, evening_actions, round_actions, storage_wording)
SUMMARIES: dict[str, str] = {kind: text for subject in _SUBJECTS for kind, text in subject.SUMMARIES.items()}
REFUSALS = {code: text for subject in _SUBJECTS for code, text in subject.REFUSALS.items()}

_NOTHING = "–"
# An imported log may hold anything, and is still worth showing.
_MALFORMED = (AttributeError, KeyError, TypeError, ValueError)


def refusal(refused: Refused) -> str:
    return _fill(REFUSALS[refused.code], refused.facts)


def overtaken(clash: Overtaken) -> str:
    change = summary(clash.by)
    if clash.same_phone:
        return _("Not saved: this page was out of date. Since it was opened: {change}. Look again.", change=change)
    return _("Not saved: {who} has just made a change. {change}. Look again.", who=author(clash.by), change=change)


def author(logged: Logged) -> str:
    return f"{logged.who} ({logged.phone})" if logged.who else _("Phone {tag}", tag=logged.phone)


def summary(logged: Logged) -> str:
    facts = logged.facts
    try:
        if logged.kind != "undo":
            return _fill(_sentence(logged.kind, facts), facts)
        what = _fill(_sentence(facts["of"], facts["facts"]), facts["facts"])
        return _("Done again: {change}", change=what) if facts["again"] else _("Undone: {change}", change=what)
    except _MALFORMED:
        return _("Something was changed")


def details(logged: Logged) -> list[str]:
    """From what to what, where an action changed several things."""
    try:
        facts = logged.facts["facts"] if logged.kind == "undo" else logged.facts
        backwards = logged.kind == "undo" and not logged.facts["again"]
        edits = [
            (what, whose, *(values[::-1] if backwards else values)) for what, whose, *values in facts.get("edits", ())
        ]
        awaited = {number: [names] for number, names in facts.get("awaited", ())}
        return [_edit(*edit) for edit in edits] + ([wording.awaited(awaited)] if awaited and not backwards else [])
    except _MALFORMED:
        return []


def cautions(logged: Logged) -> list[str]:
    """Why an action asks first, where its effect on the totals does not say."""
    reasons = {
        "overpaid": _("That is more than they owe, so they will be owed the rest."),
        "payments_stay": _("Payments made over the whole book stay in it, so its balances will move."),
    }
    return [text for key, text in reasons.items() if logged.facts.get(key)]


def _sentence(kind: str, facts: Mapping[str, Any]) -> str:
    """A first choice, or a card that was right, has nothing to have changed from."""
    if kind in ("set_tiplu", "set_winner") and not (facts.get("old") or facts.get("old_card")):
        kind = kind.replace("set", "first")
    elif kind == "correct_card" and facts["card"] == facts["old_card"]:
        kind = "keep_card"
    return SUMMARIES[kind]


def _edit(what: str, whose: str, old: object, new: object) -> str:
    if what == "rule":
        return f"{rule_wording.label(whose)}: {rule_wording.value(whose, old)} → {rule_wording.value(whose, new)}"
    label = {
        "winner": _("Winner"),
        "dealer": _("Dealer"),
        "tiplu": _("Tiplu"),
        "multiplier": _("Stakes"),
        "status": _("Status"),
        "fouls": _("Fouls"),
        "maal": _("Maal"),
        "rate": _("Money per point"),
        "name": _("Name"),
        "currency": _("Currency"),
    }[what]
    key = "card" if what == "tiplu" else what
    return f"{f'{whose} · ' if whose else ''}{label}: {_fact(key, old)} → {_fact(key, new)}"


def _fill(text: str, facts: Mapping[str, Any]) -> str:
    currency = str(facts.get("currency", ""))
    amounts = {key: money(parse_amount(str(value)), currency) for key, value in facts.items() if key.endswith("amount")}
    return _(text, **{key: _fact(key, value) for key, value in facts.items()} | amounts)


def _fact(key: str, value: object) -> str:
    if isinstance(value, Logged):
        return summary(value)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if value in ("", None):
        return _NOTHING
    if key.endswith("card") and value in CARDS:
        return wording.card_label(CARDS[str(value)])
    if key.endswith("status") and value in scoring.STATUSES:
        return wording.status(str(value))
    return digits(value) if isinstance(value, int) or key == "rate" else str(value)
