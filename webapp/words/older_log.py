"""Tells an entry of the log that earlier versions kept. The placeholders are the facts that it noted."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from scoring import parse_card
from webapp.words import rule_wording, wording
from webapp.words.i18n import N_, _, digits, money, signed

_SUMMARIES = {
    "start_evening": N_("The evening was started"),
    "import_evening": N_("The evening was imported"),
    "end_evening": N_("The evening was ended"),
    "reopen_evening": N_("The evening was reopened"),
    "delete_evening": N_("The evening {evening} was deleted"),
    "add_player": N_("{name} joined"),
    "rename_player": N_("{old} was renamed {name}"),
    "sit_out": N_("{name} sits out"),
    "sit_in": N_("{name} plays again"),
    "remove_player": N_("{name} was removed"),
    "move_player": N_("Seats: {old} → {new}"),
    "set_dealer": N_("Dealer: {old} → {name}"),
    "change_settings": N_("The rules were changed from round {start}"),
    "save_rules": N_("The rules were saved as {name}"),
    "forget_rules": N_("The saved rules {name} were forgotten"),
    "replace_link": N_("The link for playing was replaced"),
    "replace_watch_link": N_("The link for watching was replaced"),
    "pick_deck": N_("Deck: {old} → {new}"),
    "delete_photos": N_("The photos were deleted"),
    "restore_backup": N_("Everything was taken back to the backup of {time}"),
    "score_round": N_("Round {n} was scored: {name} won"),
    "discard_round": N_("Round {n} was discarded"),
    "save_edit": N_("Round {n} was edited"),
    "discard_edit": N_("An edit of round {n} was dropped"),
    "remove_round": N_("Round {n} was removed"),
    "restore_round": N_("Round {n} was counted again"),
    "record_payment": N_("{payer} paid {payee} {amount}"),
    "remove_payment": N_("A payment was taken back: {payer} to {payee}, {amount}"),
    "set_coin": N_("Rounding: {old_amount} → {amount}"),
    "foul_paid": N_("{name}'s foul was paid to the winner of round {n}"),
    "foul_waived": N_("{name}'s foul in round {n} was waived"),
    "foul_carried": N_("{name}'s foul in round {n} was carried to the next evening"),
    "foul_owed": N_("{name}'s foul in round {n} is owed again"),
    "start_book": N_("A book was started"),
    "join_book": N_("The evening was put into a book"),
    "add_evenings": N_("Put into the book: {evenings}"),
    "leave_book": N_("The evening was taken out of its book"),
    "rename_book": N_("The book's name: {old} → {new}"),
    "merge_people": N_("{old} and {name} were made one person"),
    "unmerge_people": N_("{old} and {name} are two people again"),
    "import_book": N_("The book was imported"),
    "merge_book": N_("Taken from a file. Evenings: {evenings}; rounds: {rounds}; payments: {payments}"),
}
_LABELS = {
    "winner": N_("Winner"),
    "dealer": N_("Dealer"),
    "tiplu": N_("Tiplu"),
    "multiplier": N_("Stakes"),
    "status": N_("Status"),
    "fouls": N_("Fouls"),
    "maal": N_("Maal"),
    "rate": N_("Money per point"),
    "name": N_("Name"),
    "currency": N_("Currency"),
}
_WORDED: dict[str, Callable[[Any], str]] = {
    "status": wording.status,
    "tiplu": lambda card: wording.card_label(parse_card(card)),
    "rate": digits,
}
# An imported log may hold anything, and is still worth showing.
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError, ArithmeticError)


def summary(memo: Mapping[str, Any]) -> str:
    try:
        facts = memo["facts"]
        if memo["kind"] != "undo":
            return _sentence(memo["kind"], facts)
        what = _sentence(facts["of"], facts["facts"])
        return _("Done again: {change}", change=what) if facts["again"] else _("Undone: {change}", change=what)
    except _MALFORMED:
        return _("Something was changed")


def details(memo: Mapping[str, Any]) -> list[str]:
    """From what to what, and how the points moved."""
    try:
        moved = " · ".join(f"{name} {signed(move['points'])}" for name, move in memo["moved"].items() if move["points"])
        return [*(_edit(*edit) for edit in memo["facts"].get("edits", ())), *filter(None, [moved])]
    except _MALFORMED:
        return []


def _sentence(kind: str, facts: Mapping[str, Any]) -> str:
    amounts = {key: money(Decimal(facts[key]), facts["currency"]) for key in ("amount", "old_amount") if key in facts}
    return _(_SUMMARIES[kind], **{key: _fact(value) for key, value in facts.items()} | amounts)


def _edit(what: str, whose: str, old: object, new: object) -> str:
    if what == "rule":
        return f"{rule_wording.label(whose)}: {rule_wording.value(whose, old)} → {rule_wording.value(whose, new)}"
    before, after = (_fact(_WORDED[what](one) if one and what in _WORDED else one) for one in (old, new))
    return f"{f'{whose} · ' if whose else ''}{_(_LABELS[what])}: {before} → {after}"


def _fact(value: object) -> str:
    return digits(value) if isinstance(value, int) else str(value or "–")
