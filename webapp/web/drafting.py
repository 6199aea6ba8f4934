"""The one way from a form to a draft: the round in the address, or the phone's own count."""

import zlib
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple, cast

from flask import g, request, session

from scoring import Rules, whole_number
from webapp.book.refusal import Missing, Outdated
from webapp.entry import following, revisions
from webapp.entry.draft import Draft, Entry, TablePlayer
from webapp.entry.revisions import EVERYTHING, Posted, TapLog, Undoable
from webapp.store import books, drafts, photos, tables
from webapp.store.tables import Table
from webapp.web import acting, forms
from webapp.web.context import current_table, db, host, photo_store, writing
from webapp.web.device import device
from webapp.words import people

NEW_COUNT = 0
RULES = "rules"
"""For `relies_on`."""
_COLOURS = 8


class Stamp(NamedTuple):
    """What a page knew: the draft's revision, and checksums of what the draft takes from its evening."""

    revision: int
    rules: str = ""
    rest: str = ""

    @classmethod
    def posted(cls, name: str) -> "Stamp":
        revision, *sums = forms.field(name).split(".")
        return cls(whole_number(revision) or 0, *sums[:2])


def followed(draft: Draft) -> Draft:
    return following.followed(draft, current_table().evening, people.name)


def find(draft_id: int) -> Draft:
    """`g.draft` and `g.taps` are then the request's. Raises `Refused` if it is gone, or has been scored."""
    g.pop("draft_stamp", None)
    g.draft, g.taps = _of_evening(draft_id) if "secret" in g else _own_count(draft_id)
    return cast(Draft, g.draft)


def change(
    draft_id: int,
    edit: Callable[[Draft], Draft],
    relies_on: Collection[str] = (),
    undoable: Undoable = None,
    knew: int | None = None,
) -> Draft:
    """One tap, stored before the phone is answered. See `revisions.apply`.

    `knew` is the revision that was read, for a form that is not about the draft.
    """
    with writing():
        if "secret" not in g and draft_id == NEW_COUNT:
            draft_id = _begin_count()
        before, taps = check(draft_id, relies_on), g.taps
        tap = this_tap() if knew is None else replace(this_tap(), knew=knew)
        g.draft, g.taps = revisions.apply(before, taps, tap, edit, relies_on, undoable)
        after: Draft = g.draft
        if after is not before:
            drafts.save(db(), after, g.taps)
        g.taught = _photographed(before) != _photographed(after)
        if after.state == "count":
            hands = (after.entries[0].hand, after.entries[0].earlier)
            photos.delete_of_count(db(), photo_store(), after.id, [p.id for one in hands if one for p in one.photos])
        g.pop("draft_stamp", None)
        return after


def check(draft_id: int, relies_on: Collection[str] = ()) -> Draft:
    """The draft, if it can be changed and the evening is as the page showed it."""
    draft = find(draft_id)
    if draft.state != "count" and current_table().evening.ended:
        raise Outdated("ended")
    if relies_on and this_tap().key not in g.taps.keys:
        knew, now = Stamp.posted("knew"), stamped()
        if knew.rules != now.rules and {RULES, EVERYTHING} & set(relies_on):
            raise Outdated("worth_changed")
        if knew.rest != now.rest and EVERYTHING in relies_on:
            raise Outdated("round_changed")
    return draft


def this_tap() -> Posted:
    return Posted(forms.form_key()[:16], acting.tab()[:12], Stamp.posted("knew").revision)


def stamped() -> Stamp:
    if "draft_stamp" not in g:
        draft: Draft = g.draft
        owed = () if draft.state == "count" else following.owed(draft, current_table().evening)
        rest = [(entry.player.uid, entry.benched) for entry in draft.entries], owed, draft.number
        g.draft_stamp = Stamp(draft.revision, *(f"{zlib.crc32(repr(one).encode()):x}" for one in (draft.rules, rest)))
    return cast(Stamp, g.draft_stamp)


def stamp() -> str:
    """Every form about a draft sends this back as `knew`."""
    return ".".join(map(str, stamped()))


def under_way() -> list[Draft]:
    """The evening's edits, and its open round if anything has been entered."""
    table = current_table()
    begun = (one for one in drafts.unscored(db(), table.id) if one.is_begun)
    return [followed(one) for one in begun if one.round_uid is None or table.evening.round(one.round_uid)]


def pulse() -> str:
    """It differs once a page of the evening would."""
    table = current_table()
    return forms.digest((table.kept.revision, table.deck, drafts.revisions(db(), table.id), host().news(table.id)))


def own_table() -> Table | None:
    """The evening whose rules and deck a count takes: the last that this phone played in, or watches."""
    keys = books.own(db(), device(), owner=host().is_owner(), watched_too=True)
    keys = keys or list(books.listed(db(), device(), owner=False))
    return next(filter(None, (tables.newest(db(), books.load(db(), key)) for key in keys)), None)


def colour(player: TablePlayer) -> str:
    return f"p{current_table().evening.people[player.uid].place % _COLOURS}"


def is_own(player: TablePlayer) -> bool:
    """Whether this phone at the laptop's table is that player's: it has said so, or it sends only their hands."""
    if not host().shared:
        return False
    if who := session.get("who"):
        return current_table().book.people.named(who) == current_table().evening.people[player.uid]
    return set(session.get("hands", ())) == {player.id} and not is_keeper()


def is_keeper() -> bool:
    """Whether this phone enters everyone's hands."""
    return not host().shared or device() == current_table().starter or len(set(session.get("hands", ()))) > 1


def note_photo_of(player: TablePlayer) -> None:
    if host().shared:
        session["hands"] = [*session.get("hands", ())[-1:], player.id]


def _of_evening(draft_id: int) -> tuple[Draft, TapLog]:
    table = current_table()
    if (found := drafts.by_id(db(), table.id, draft_id)) is None:
        raise Outdated("discarded")
    draft, taps = found
    played = table.evening.round(draft.round_uid or "")
    if draft.round_uid and played is None:
        raise Outdated("no_round")
    if played and draft.state == "scored":
        raise Outdated("already_scored", n=played.number)
    undo = taps.undo and replace(
        taps.undo, before=followed(replace(taps.undo.before, state=draft.state, round_uid=draft.round_uid))
    )
    return followed(draft), replace(taps, undo=undo)


def _own_count(draft_id: int) -> tuple[Draft, TapLog]:
    """The hand is counted as that of a seen player who has not won."""
    last = drafts.count_of(db(), device())
    if last and (last[0].id == draft_id or (request.method == "POST" and this_tap().key in last[1].keys)):
        return last
    if draft_id != NEW_COUNT:
        raise Missing("no_count")
    rules = table.evening.terms.rules if (table := own_table()) else last[0].rules if last else Rules()
    return Draft((Entry(TablePlayer.of("", "")),), rules, state="count"), TapLog()


def _begin_count() -> int:
    if (draft := find(NEW_COUNT)).id == NEW_COUNT:
        for spent in drafts.spent_counts(db(), device()):
            photos.delete_of_count(db(), photo_store(), spent)
            drafts.delete(db(), spent)
        draft = drafts.add(db(), draft, TapLog(), device=device())
    return draft.id


def _photographed(draft: Draft) -> list[object]:
    """The hands that a deck may learn from."""
    hands = (entry.hand for entry in draft.entries)
    return [hand for hand in hands if hand and hand.photos and (hand.confirmed or draft.state == "count")]
