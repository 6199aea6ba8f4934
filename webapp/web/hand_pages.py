"""The pages and forms of one hand, which a round and Count my hand share."""

from flask import abort, render_template, request

import scoring
from scoring import Card
from webapp.game import counting, review
from webapp.game.editing import Seat
from webapp.records.hand import CARDS, HeldCard, Place
from webapp.web import forms
from webapp.web.forms import field
from webapp.words.i18n import _

_MOST_LAID = 9
_MOST_COPIES = 5


def show(seat: Seat, **context: object) -> str:
    hand = seat.entry.hand
    if hand is None or hand.source == "typed":
        return _page("hand_start.html", seat, only_tunnelas=counting.is_murdered(seat.entry, seat.rules), **context)
    return _page("confirm.html", seat, review=review.review(seat.entry, hand, seat.round, seat.rules), **context)


def tiplu(seat: Seat, then: str = "show") -> str:
    return _page("hand_tiplu.html", seat, then=then)


def tap(seat: Seat) -> str:
    """It offers only what can count for this player."""
    earns_tunnelas = counting.earns_tunnelas(seat.entry, seat.rules)
    if seat.round.tiplu is None:
        return tiplu(seat, then="tap")
    if earns_tunnelas and counting.is_murdered(seat.entry, seat.rules):
        return new_card(seat, "tunnela")
    maal_cards = counting.maal_cards(seat.round.tiplu, seat.rules)
    return _page("hand_tap.html", seat, maal_cards=maal_cards, earns_tunnelas=earns_tunnelas)


def card(seat: Seat, held: HeldCard) -> str:
    return _page("card.html", seat, held=held, runners_up=review.runners_up(held))


def new_card(seat: Seat, what: str) -> str:
    return _page("card_add.html", seat, what=what)


def point(seat: Seat, held: HeldCard) -> str:
    return _page("card_point.html", seat, held=held)


def posted_card(name: str = "card") -> Card:
    return scoring.parse_card(field(name))


def posted_correction() -> Card | None:
    return None if field("remove") else posted_card()


def posted_counts() -> dict[Card, int]:
    return {
        CARDS[name]: forms.whole_number(field(name), _("Cards"), _MOST_COPIES) for name in request.form if name in CARDS
    }


def posted_laid() -> int:
    return forms.whole_number(field("laid"), _("Laid marriage"), _MOST_LAID)


def posted_place() -> Place:
    photo_id = request.form.get("photo", type=int)
    x, y = (request.form.get(axis, type=float) for axis in "xy")
    if photo_id is None or x is None or y is None or not (0 <= x <= 1 and 0 <= y <= 1):
        abort(400)
    return Place(photo_id, round(x, 4), round(y, 4))


def _page(template: str, seat: Seat, **context: object) -> str:
    return render_template(template, round=seat.round, entry=seat.entry, rules=seat.rules, **context)
