"""Lets several phones tap on one draft: a tap sent twice acts once, and one from an old page changes nothing unseen.

A draft is compared field by field. A field is one of the round's own, such as "winner", or a player's, such as
"123/hand". Each remembers the revision and the tab that last changed it.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

from webapp.book.refusal import Outdated
from webapp.entry.draft import Draft, Entry

EVERYTHING = "*"
OTHER_TIPLU = "other_tiplu"
"""Changes when one tiplu gives way to another, but not when the first is named."""

_OF_A_DRAFT = ("tiplu", "winner", "multiplier", "carpet")
_OF_AN_ENTRY = {"status": ("status", "told", "was_unseen"), "fouls": ("fouls",), "hand": ("hand", "earlier")}
_KEYS_KEPT = 40

Undoable = tuple[str, int | None] | None
"""What a tap that can be undone does, and to whose hand."""


@dataclass(frozen=True)
class Posted:
    """`key` is the same only for a request that is sent again. Its page, `tab`, was drawn at revision `knew`."""

    key: str
    tab: str
    knew: int


@dataclass(frozen=True)
class Undo:
    """`what` was done, perhaps to a player's hand. It changed these `fields` of `before`."""

    what: str
    player_id: int | None
    fields: list[str]
    before: Draft


@dataclass(frozen=True)
class TapLog:
    """What a draft remembers of its taps."""

    marks: dict[str, tuple[int, str]] = field(default_factory=dict)
    keys: tuple[str, ...] = ()
    undo: Undo | None = None

    def missed_by(self, tap: Posted) -> set[str]:
        """What other pages have changed since this one was drawn."""
        return {name for name, (revision, tab) in self.marks.items() if revision > tap.knew and tab != tap.tab}


def changed(before: Draft, after: Draft) -> list[str]:
    fields = [name for name in _OF_A_DRAFT if getattr(before, name) != getattr(after, name)]
    for old, new in zip(before.entries, after.entries, strict=True):
        if old is not new:
            fields += (f"{old.player.id}/{name}" for name in _OF_AN_ENTRY if _of(old, name) != _of(new, name))
    return [*fields, OTHER_TIPLU] if before.tiplu and "tiplu" in fields else fields


def every_field(draft: Draft) -> list[str]:
    return [*_OF_A_DRAFT, *(f"{entry.player.id}/{name}" for entry in draft.entries for name in _OF_AN_ENTRY)]


def apply(
    draft: Draft,
    taps: TapLog,
    tap: Posted,
    change: Callable[[Draft], Draft],
    relies_on: Collection[str] = (),
    undoable: Undoable = None,
) -> tuple[Draft, TapLog]:
    """Refuses a tap that changes, or relies on, a field that its page had not seen."""
    if tap.key in taps.keys:
        return draft, taps
    missed = taps.missed_by(tap)
    refuse(draft, missed if EVERYTHING in relies_on else missed.intersection(relies_on))
    after = change(draft)
    fields = changed(draft, after)
    refuse(draft, missed.intersection(fields))
    revision, undo = draft.revision + 1, taps.undo
    if undoable and fields and _drops_something(draft, *undoable):
        undo = Undo(*undoable, fields, draft)
    elif undo and (OTHER_TIPLU in fields or "carpet" in fields or set(fields) & set(undo.fields)):
        undo = None
    marks = taps.marks | dict.fromkeys(fields, (revision, tap.tab))
    return replace(after, revision=revision), TapLog(marks, (*taps.keys[-_KEYS_KEPT:], tap.key), undo)


def undone(draft: Draft, undo: Undo | None) -> Draft:
    """Puts back only what that tap changed. `undo.before` must have followed the evening too."""
    if undo is None:
        raise Outdated("nothing_to_undo")
    before = undo.before
    draft = replace(draft, **{name: getattr(before, name) for name in _OF_A_DRAFT if name in undo.fields})
    for old in before.entries:
        for name in _OF_AN_ENTRY:
            if f"{old.player.id}/{name}" in undo.fields and old.player in (one.player for one in draft.entries):
                draft = draft.with_entry(replace(draft.entry(old.player.id), **_of(old, name)))
    can_win = any(entry.player == draft.winner and entry.status != "unseen" for entry in draft.dealt_in)
    proposed = before.proposed if "winner" in undo.fields else draft.proposed
    return replace(draft, winner=draft.winner if can_win else None, proposed=proposed)


def refuse(draft: Draft, fields: Collection[str]) -> None:
    if OTHER_TIPLU in fields:
        raise Outdated("tiplu_changed", card=str(draft.tiplu or ""))
    if names := [one.player.name for one in draft.entries if any(p.startswith(f"{one.player.id}/") for p in fields)]:
        raise Outdated("entry_changed", names=", ".join(names))
    if fields:
        raise Outdated("round_changed")


def _of(entry: Entry, name: str) -> dict[str, Any]:
    return {attribute: getattr(entry, attribute) for attribute in _OF_AN_ENTRY[name]}


def _drops_something(draft: Draft, what: str, player_id: int | None) -> bool:
    """A typed number is as quick to type again as to bring back."""
    if what != "hand":
        return True
    return any(one.player.id == player_id and one.hand and one.hand.source != "typed" for one in draft.entries)
