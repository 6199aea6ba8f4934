"""One hand, in a round or in Count my hand: the ways to enter it, its screen, and its corrections."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

import scoring
from scoring import Card
from scoring.melds.arrangement import MOST_ARRANGED
from webapp.book.figures import maal_cards
from webapp.book.refusal import Refused
from webapp.entry import counting, following, review, taps
from webapp.entry.draft import Draft
from webapp.entry.editing import Seat
from webapp.entry.hand import CARDS, Hand, HeldCard, PhotoPoint
from webapp.entry.revisions import OTHER_TIPLU, Undoable
from webapp.store import drafts
from webapp.views import carpet
from webapp.views.round import to_round, what_changed
from webapp.web import drafting, forms, photographing, rules_form
from webapp.web.context import db, own_rule_sets, watching
from webapp.web.device import device
from webapp.web.forms import field
from webapp.words.i18n import _
from webapp.words.refusals import refusal

View = TypeVar("View", bound=Callable[..., Any])

views = Blueprint("hand", __name__)
counts = Blueprint("count", __name__)

_PREFIXES = {views: "/drafts/<id:round_id>/hands/<id:player_id>", counts: "/count/<id:round_id>"}
_WORTH = (OTHER_TIPLU, drafting.RULES)
_MOST_LAID = 9
_MOST_COPIES = 5


def _route(method: str, path: str, *only: Blueprint) -> Callable[[View], View]:
    def register(view: View) -> View:
        for blueprint in only or _PREFIXES:
            blueprint.add_url_rule(_PREFIXES[blueprint] + path, view_func=view, methods=[method])
        return view

    return register


@views.url_value_preprocessor
@counts.url_value_preprocessor
def _take_address(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.round_id, g.player_id = ((values or {}).pop(key, drafting.NEW_COUNT) for key in ("round_id", "player_id"))


@counts.get("/count")
@_route("GET", "")
def show() -> str:
    seat = _shown(to_change=watching() and not _has_cards(_shown(to_change=False)))
    undo = g.taps.undo if g.taps.undo and g.taps.undo.player_id == seat.entry.player.id else None
    context = {"editable": not watching(), "dropped": undo, "rule_sets": () if "secret" in g else own_rule_sets()}
    if not _has_cards(seat):
        return _page("hand_start.html", seat, **context)
    return _page("confirm.html", seat, review=review.review(seat.entry, seat.hand, seat.draft), **context)


@_route("POST", "/photo")
def upload() -> Response:
    """A photo of the whole carpet is taken for what it is, whoever was chosen."""
    seat, how = _seat(drafting.check(g.round_id)), field("how") if "secret" in g else field("how") or "replace"
    read = photographing.read(seat.read_options(how))
    too_many = "secret" in g and not how and len(read.reading.cards) > MOST_ARRANGED
    if too_many and len((whole := carpet.read(seat.draft)).reading.bearings) > 1:
        return carpet.keep(seat.draft, whole)
    if "secret" in g:
        drafting.note_photo_of(seat.entry.player)

    def with_photo(draft: Draft, photo_id: int) -> Draft:
        now = _seat(draft)
        if how == "add" and any(photographing.jpeg(draft.id, one.id) == read.jpeg for one in now.hand.photos):
            raise Refused("same_photo")
        return now.with_photo(Hand.photographed(photo_id, read.width, read.height, read.reading), how)

    return _to(photographing.keep(g.round_id, read, with_photo, _undoable(drops=how == "replace")))


@counts.get("/count/photos/<id:photo_id>")
def photo(photo_id: int) -> Response:
    own = drafts.count_of(db(), device()) or abort(404)
    return photographing.serve(own[0].id, photo_id)


@_route("POST", "/photos/<id:photo_id>/remove")
def remove_photo(photo_id: int) -> Response:
    return _to(_change(lambda seat: seat.without_photo(photo_id), drops=True))


@_route("POST", "/number", views)
def type_number() -> ResponseReturnValue:
    maal = None if field("erase") else forms.whole_number(field("maal"), _("Maal"), forms.MAX_POINTS)
    return what_changed(_change(lambda seat: seat.typed(maal), _WORTH, drops=True))


@_route("GET", "/tiplu")
def pick_tiplu() -> str:
    return _tiplu_page(_shown(), "show")


@_route("POST", "/tiplu")
def set_tiplu() -> Response:
    draft = _change(lambda seat: taps.set_tiplu(seat.draft, _posted_card()))
    return _to(draft, "tap" if field("then") == "tap" else "show")


@_route("GET", "/rules", counts)
def pick_rules() -> str:
    return _page("hand_rules.html", _shown(), saved=own_rule_sets())


@_route("POST", "/rules", counts)
def set_rules() -> Response:
    def with_rules(seat: Seat) -> Draft:
        return following.with_rules(seat.draft, rules_form.from_form(seat.draft.rules, own_rule_sets()))

    return _to(_change(with_rules))


@_route("GET", "/tap")
def tap() -> str:
    """It offers only what can count for this player."""
    seat = _shown()
    if seat.draft.tiplu is None:
        return _tiplu_page(seat, "tap")
    if counting.earns_tunnelas(seat.entry, seat.draft.rules) and counting.is_murdered(seat.entry, seat.draft.rules):
        return _page("card_add.html", seat, what="tunnela")
    return _page("hand_tap.html", seat, maal_cards=maal_cards(seat.draft.tiplu, seat.draft.rules))


@_route("POST", "/tap")
def save_tapped() -> Response:
    names = (name for name in request.form if name in CARDS)
    copies = {CARDS[name]: forms.whole_number(field(name), _("Cards"), _MOST_COPIES) for name in names}
    return _to(_change(lambda seat: seat.tapped(copies), _WORTH))


@_route("GET", "/cards/<id:card_id>")
def pick_other(card_id: int) -> str:
    seat, held = _shown_card(card_id)
    return _page("card.html", seat, held=held, runners_up=review.runners_up(held))


@_route("POST", "/cards/<id:card_id>")
def correct(card_id: int) -> Response:
    card = None if field("remove") else _posted_card()
    return _to(_change(lambda seat: seat.corrected(card_id, card)), all=request.args.get("all"))


@_route("GET", "/cards/<id:card_id>/place")
def pick_place(card_id: int) -> ResponseReturnValue:
    seat, held = _shown_card(card_id)
    return _page("card_point.html", seat, held=held) if seat.hand.photos else _to(seat.draft)


@_route("POST", "/cards/<id:card_id>/place")
def point(card_id: int) -> Response:
    photo_id, (x, y) = request.form.get("photo", type=int), (request.form.get(axis, type=float) for axis in "xy")
    if photo_id is None or x is None or y is None or not (0 <= x <= 1 and 0 <= y <= 1):
        abort(400)
    return _to(_change(lambda seat: seat.pointed(card_id, PhotoPoint(photo_id, round(x, 4), round(y, 4)))))


@_route("GET", "/add/<any(card, tunnela):what>")
def pick_new(what: str) -> str:
    return _page("card_add.html", _shown(), what=what)


@_route("POST", "/add/<any(card, tunnela):what>")
def add(what: str) -> Response:
    if what == "tunnela":
        return _to(_change(lambda seat: seat.with_tunnela(_posted_card(), shown=True)))
    draft = _change(lambda seat: seat.with_card(_posted_card()))
    return _to(draft, "pick_place", card_id=max((held.id for held in _seat(draft).hand.cards), default=0))


@_route("POST", "/answer")
def answer() -> Response:
    if field("choice"):
        return _to(_change(lambda seat: seat.settled(field("choice")), drops=field("choice") != "add"))
    if field("tunnela"):
        return _to(_change(lambda seat: seat.with_tunnela(_posted_card("tunnela"), shown=field("shown") == "yes")))
    if field("no_more"):
        return _to(_change(Seat.with_no_more))
    return _to(_change(lambda seat: seat.with_laid(forms.whole_number(field("laid"), _("Laid marriage"), _MOST_LAID))))


@_route("POST", "/confirm", views)
def confirm() -> Response:
    return to_round(_change(Seat.confirmed, [*_WORTH, f"{g.player_id}/status"]).id)


@_route("POST", "/foul", views)
def foul() -> Response:
    undoable = "foul", g.player_id
    return to_round(drafting.change(g.round_id, lambda draft: taps.bad_show(draft, g.player_id), _WORTH, undoable).id)


@_route("POST", "/clear", views)
def clear() -> Response:
    return _to(_change(lambda seat: seat.typed(None), drops=True))


def _seat(draft: Draft) -> Seat:
    return Seat(draft, draft.entries[0] if draft.state == "count" else draft.entry(g.player_id))


def _has_cards(seat: Seat) -> bool:
    return seat.entry.hand is not None and seat.entry.hand.source != "typed"


def _undoable(*, drops: bool) -> Undoable:
    """A tap that `drops` cards can be undone, and so can each step on the carpet."""
    if request.args.get("then") == "carpet":
        return "step", None
    return ("hand", g.player_id) if drops and "secret" in g else None


def _change(edit: Callable[[Seat], Draft], relies_on: Collection[str] = (), *, drops: bool = False) -> Draft:
    return drafting.change(g.round_id, lambda draft: edit(_seat(draft)), relies_on, _undoable(drops=drops))


def _shown(*, to_change: bool = True) -> Seat:
    """Where a page's controls would only refuse, it leads elsewhere."""
    try:
        seat = _seat(drafting.check(g.round_id))
    except Refused as gone:
        flash(refusal(gone))
        abort(redirect(url_for("table.show" if "secret" in g else "count.show"), 303))
    return abort(to_round(g.round_id)) if to_change and watching() else seat


def _shown_card(card_id: int) -> tuple[Seat, HeldCard]:
    seat = _shown()
    return seat, (seat.entry.hand and seat.entry.hand.find(card_id)) or abort(_to(seat.draft))


def _posted_card(name: str = "card") -> Card:
    return scoring.parse_card(field(name))


def _page(template: str, seat: Seat, **context: object) -> str:
    return render_template(template, round=seat.draft, entry=seat.entry, **context)


def _tiplu_page(seat: Seat, then: str) -> str:
    return _page("tiplu.html", seat, then=then, action=_address(seat.draft, "set_tiplu"), back=_address(seat.draft))


def _address(draft: Draft, page: str = "show", **values: Any) -> str:
    return url_for(f".{page}", round_id=draft.id, player_id=g.player_id or None, **values)


def _to(draft: Draft, page: str = "show", **values: Any) -> Response:
    if request.args.get("then") == "carpet" and "secret" in g:
        return redirect(url_for("carpet.show", round_id=draft.id), 303)
    return redirect(_address(draft, page, **values), 303)
