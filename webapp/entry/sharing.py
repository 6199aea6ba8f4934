"""Lets several phones tap on one draft: a tap sent twice acts once, and one from an old page changes nothing unseen.

A draft is compared part by part. Each part remembers the revision and the tab that last changed it.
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
class Tap:
    """`key` is the same only for a request that is sent again. Its page, `tab`, was drawn at revision `knew`."""

    key: str
    tab: str
    knew: int


@dataclass(frozen=True)
class Undo:
    """`what` was done, perhaps to a player's hand. It changed these `parts` of `before`."""

    what: str
    player_id: int | None
    parts: list[str]
    before: Draft


@dataclass(frozen=True)
class Taps:
    """What a draft remembers of its taps."""

    marks: dict[str, tuple[int, str]] = field(default_factory=dict)
    keys: tuple[str, ...] = ()
    undo: Undo | None = None

    def missed_by(self, tap: Tap) -> set[str]:
        """What other pages have changed since this one was drawn."""
        return {part for part, (revision, tab) in self.marks.items() if revision > tap.knew and tab != tap.tab}


def changed(before: Draft, after: Draft) -> list[str]:
    parts = [name for name in _OF_A_DRAFT if getattr(before, name) != getattr(after, name)]
    for old, new in zip(before.entries, after.entries, strict=True):
        if old is not new:
            differing = (part for part, names in _OF_AN_ENTRY.items() if _of(old, names) != _of(new, names))
            parts += (f"{old.player.id}/{part}" for part in differing)
    return [*parts, OTHER_TIPLU] if before.tiplu and "tiplu" in parts else parts


def every_part(draft: Draft) -> list[str]:
    return [*_OF_A_DRAFT, *(f"{entry.player.id}/{part}" for entry in draft.entries for part in _OF_AN_ENTRY)]


def apply(
    draft: Draft,
    taps: Taps,
    tap: Tap,
    change: Callable[[Draft], Draft],
    relies_on: Collection[str] = (),
    undoable: Undoable = None,
) -> tuple[Draft, Taps]:
    """Refuses a tap that changes, or relies on, a part that its page had not seen."""
    if tap.key in taps.keys:
        return draft, taps
    missed = taps.missed_by(tap)
    refuse(draft, missed if EVERYTHING in relies_on else missed.intersection(relies_on))
    after = change(draft)
    parts = changed(draft, after)
    refuse(draft, missed.intersection(parts))
    revision, undo = draft.revision + 1, taps.undo
    if undoable and parts:
        undo = Undo(*undoable, parts, draft)
    elif undo and (OTHER_TIPLU in parts or "carpet" in parts or set(parts) & set(undo.parts)):
        undo = None
    marks = taps.marks | dict.fromkeys(parts, (revision, tap.tab))
    return replace(after, revision=revision), Taps(marks, (*taps.keys[-_KEYS_KEPT:], tap.key), undo)


def undone(draft: Draft, undo: Undo | None) -> Draft:
    """Puts back only what that tap changed. `undo.before` must have followed the evening too."""
    if undo is None:
        raise Outdated("nothing_to_undo")
    before = undo.before
    draft = replace(draft, **{name: getattr(before, name) for name in _OF_A_DRAFT if name in undo.parts})
    olds = {old.player: old for old in before.entries}
    for entry in draft.entries:
        old = olds.get(entry.player, entry)
        names = [
            name for part, each in _OF_AN_ENTRY.items() if f"{old.player.id}/{part}" in undo.parts for name in each
        ]
        draft = draft.with_entry(replace(entry, **_of(old, names)))
    can_win = any(entry.player == draft.winner and entry.status != "unseen" for entry in draft.dealt_in)
    proposed = before.proposed if "winner" in undo.parts else draft.proposed
    return replace(draft, winner=draft.winner if can_win else None, proposed=proposed)


def _of(entry: Entry, names: Collection[str]) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in names}


def refuse(draft: Draft, parts: Collection[str]) -> None:
    if OTHER_TIPLU in parts:
        raise Outdated("tiplu_changed", card=str(draft.tiplu or ""))
    if names := [one.player.name for one in draft.entries if any(p.startswith(f"{one.player.id}/") for p in parts)]:
        raise Outdated("entry_changed", names=", ".join(names))
    if parts:
        raise Outdated("round_changed")
