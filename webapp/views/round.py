"""The round being entered: its tiplu, its winner, each player's status and fouls, and scoring it."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

import scoring
from webapp.book import edits
from webapp.book.evening import Round
from webapp.book.refusal import Missing, Outdated, Refused
from webapp.book.tap import Tap
from webapp.entry import counting, following, plays, revisions, taps
from webapp.entry.carpet import questions
from webapp.entry.draft import Draft
from webapp.entry.overview import overview, short_names
from webapp.entry.review import review
from webapp.entry.revisions import EVERYTHING, TapLog, Undo
from webapp.store import drafts
from webapp.web import drafting, forms, photographing
from webapp.web.acting import act
from webapp.web.context import current_table, db, watching, writing
from webapp.web.drafting import Stamp, change
from webapp.web.forms import field
from webapp.words import round_wording
from webapp.words.i18n import _
from webapp.words.refusals import refusal

views = Blueprint("round", __name__)
views.record_once(
    lambda state: state.app.jinja_env.globals.update(
        counting=counting, drafting=drafting, refusal=refusal, round_wording=round_wording, short_names=short_names
    )
)

_DRAFT = "/drafts/<id:round_id>"


@views.post("/drafts")
def start() -> Response:
    """A round whose scoring has just been undone is opened again as it was."""
    with writing():
        table = current_table()
        if table.evening.ended:
            raise Outdated("ended")
        if (draft := drafts.newest(db(), table.id)) is None or draft.state != "open":
            blank = replace(_blank(draft), based_on=draft.round_uid if draft else None)
            draft = drafts.add(db(), blank, TapLog(), evening_id=table.id)
        before = None if draft.is_begun else table.book.thing("round", table.uid, draft.based_on or "")
        if before and before.current.is_none and (kept := drafts.scored_as(db(), table.id, draft.based_on or "")):
            drafts.delete(db(), draft.id)
            draft = drafts.add(db(), replace(kept[0], state="open", round_uid=None), TapLog(), evening_id=table.id)
        return to_round(draft.id)


@views.post("/rounds/<id:number>/edit")
def edit(number: int) -> Response:
    """An edit is made on a copy, and counts once that is scored."""
    with writing():
        table, played = current_table(), _played(number)
        if table.evening.ended or played.play.removed:
            raise Outdated("ended" if table.evening.ended else "removed")
        draft = next((one for one in drafts.unscored(db(), table.id) if one.round_uid == played.id), None)
        draft = draft or drafts.add(db(), replace(_as_draft(played), state="editing"), TapLog(), evening_id=table.id)
        return to_round(draft.id)


@views.get("/rounds/<id:number>/hands/<person>")
def hand(number: int, person: str) -> ResponseReturnValue:
    g.draft = draft = _as_draft(_played(number))
    uid = current_table().evening.people[person].id
    entry = next((one for one in draft.entries if one.player.uid == uid), None)
    if entry is None or entry.hand is None or not entry.hand.cards:
        return redirect(url_for("history.result", number=number))
    return render_template("confirm.html", round=draft, entry=entry, review=review(entry, entry.hand, draft))


@views.get("/photos/<id:photo_id>")
def photo(photo_id: int) -> Response:
    return photographing.serve(0, photo_id)


@views.get(_DRAFT)
def show(round_id: int) -> str:
    return render_template("round.html", **page(shown(round_id)), taps=taps)


@views.get(f"{_DRAFT}/tiplu")
def pick_tiplu(round_id: int) -> ResponseReturnValue:
    draft, action = shown(round_id), url_for("round.set_tiplu", round_id=round_id)
    return to_round(round_id) if watching() else render_template("tiplu.html", round=draft, action=action)


@views.post(f"{_DRAFT}/tiplu")
def set_tiplu(round_id: int) -> Response:
    change(round_id, lambda draft: taps.set_tiplu(draft, scoring.parse_card(field("card"))))
    return to_round(round_id)


@views.post(f"{_DRAFT}/winner/<id:player_id>")
def set_winner(round_id: int, player_id: int) -> ResponseReturnValue:
    return what_changed(change(round_id, lambda draft: taps.set_winner(draft, player_id), [f"{player_id}/status"]))


@views.post(f"{_DRAFT}/multiplier")
def set_multiplier(round_id: int) -> Response:
    times = forms.whole_number(field("multiplier"), _("Stakes"), taps.MAX_MULTIPLIER, least=1)
    return to_round(change(round_id, lambda draft: replace(draft, multiplier=times)).id)


@views.post(f"{_DRAFT}/status/<id:player_id>")
def set_status(round_id: int, player_id: int) -> ResponseReturnValue:
    return what_changed(change(round_id, lambda draft: taps.set_status(draft, player_id, posted_status())))


@views.post(f"{_DRAFT}/fouls/<id:player_id>")
def set_fouls(round_id: int, player_id: int) -> Response:
    fouls = forms.whole_number(field("fouls"), _("Fouls"), taps.MAX_FOULS)
    return to_round(change(round_id, lambda draft: taps.set_fouls(draft, player_id, fouls)).id)


@views.post(f"{_DRAFT}/vouch")
def vouch(round_id: int) -> Response:
    return to_round(change(round_id, taps.vouch, [EVERYTHING]).id)


@views.post(f"{_DRAFT}/undo")
def undo(round_id: int) -> Response:
    change(round_id, lambda draft: revisions.undone(draft, g.taps.undo))
    return redirect(forms.own_path(field("back"), url_for("round.show", round_id=round_id)), 303)


@views.post(f"{_DRAFT}/score")
def score(round_id: int) -> Response:
    act(_score, round_id)
    return redirect(url_for("table.show"), 303)


@views.post(f"{_DRAFT}/discard")
def discard(round_id: int) -> Response:
    """The next round that is opened offers to bring it back."""
    with writing():
        if drafts.by_id(db(), current_table().id, round_id):
            draft = change(round_id, lambda draft: draft, [EVERYTHING])
            drafts.delete(db(), round_id)
            if draft.state == "open":
                back = Undo("discarded", None, revisions.every_field(draft), draft) if draft.is_begun else None
                drafts.add(db(), _blank(draft), TapLog(undo=back), evening_id=current_table().id)
            g.taught = True
    return redirect(url_for("table.show"), 303)


def shown(round_id: int) -> Draft:
    """For a page: a round that is over leads to the totals."""
    try:
        return drafting.check(round_id)
    except Refused:
        abort(redirect(url_for("table.show")))


def page(draft: Draft, as_if: Draft | None = None) -> dict[str, Any]:
    table = current_table()
    return {
        "table": table,
        "round": draft,
        "overview": overview(as_if or draft, following.owed(draft, table.evening)),
        "arrival": following.arrival(draft, table.evening),
        "dropped": undo if (undo := g.taps.undo) and (as_if or undo.what != "step") else None,
    }


def what_changed(draft: Draft) -> ResponseReturnValue:
    """Only the rows that have changed since the script last drew, if nothing else has; or else the whole page."""
    drew, now = Stamp.posted("drew"), drafting.stamped()
    since = [name for name, (revision, _tab) in g.taps.marks.items() if revision > drew.revision]
    in_rows = all(name == "winner" or name.endswith(("/hand", "/status")) for name in since)
    if drew[1:] != now[1:] or not in_rows or g.taps.missed_by(drafting.this_tap()):
        return to_round(draft.id)
    ids = [entry.player.id for entry in draft.entries]
    changed = ids if "winner" in since else [int(name.partition("/")[0]) for name in since]
    return render_template("round_update.html", **page(draft), changed=changed)


def posted_status() -> scoring.Status:
    return next((known for known in scoring.STATUSES if known == field("status")), None) or abort(400)


def to_round(round_id: int) -> Response:
    return redirect(url_for("round.show", round_id=round_id), 303)


def _score(tap: Tap, round_id: int) -> None:
    table = current_table()
    if (found := drafts.by_id(db(), table.id, round_id)) and found[0].state == "scored":
        return  # another phone has just done it
    draft = drafting.check(round_id, [EVERYTHING])
    revisions.refuse(draft, g.taps.missed_by(drafting.this_tap()))
    if field("carpet"):
        draft = questions.accept(draft)
    elif questions.is_unfinished(draft):
        raise Outdated("carpet_waits")
    if played := table.evening.round(draft.round_uid or ""):
        edits.edit_round(tap, table.uid, played.id, plays.to_play(draft, played.play))
    round_uid = played.id if played else edits.score_round(tap, table.uid, plays.to_play(draft))
    drafts.save(db(), replace(draft, state="scored", round_uid=round_uid), TapLog())


def _blank(last: Draft | None) -> Draft:
    return Draft((), current_table().evening.terms.rules, clockwise=bool(last and last.clockwise))


def _played(number: int) -> Round:
    if (played := current_table().evening.numbered(number)) is None:
        raise Missing("no_round")
    return played


def _as_draft(played: Round) -> Draft:
    return drafting.followed(plays.to_draft(played, drafts.scored_as(db(), current_table().id, played.id)))
