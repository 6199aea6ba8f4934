"""What cards say about their owner."""

from dataclasses import dataclass
from functools import lru_cache

import scoring
from scoring import Card, Status
from scoring.melds.arrangement import DUBLI_WINNER_SIZES
from webapp.entry.hand import Hand

NEARLY_WHOLE = scoring.HAND_SIZE - 2


@dataclass(frozen=True)
class Proposal:
    """`is_shown` is false where the status is only a guess: a few cards, with no opening among them."""

    status: Status
    wins: bool
    is_shown: bool = True


def proposal(hand: Hand, tiplu: Card | None) -> Proposal:
    return _proposal(tuple(sorted(hand.faces)), tiplu)


@lru_cache(maxsize=256)  # each redraw asks about every hand, and about each way of settling each doubt
def _proposal(cards: tuple[Card, ...], tiplu: Card | None) -> Proposal:
    melds, dublis = (scoring.arrange(cards, tiplu, dubli=dubli) for dubli in (False, True))
    if melds.wins:
        return Proposal("seen", wins=True)
    if dublis.wins and len(cards) in DUBLI_WINNER_SIZES:
        return Proposal("dubli", wins=True)
    if dublis.shows and not (melds.shows and len(cards) >= NEARLY_WHOLE):
        return Proposal("dubli", wins=False)
    if melds.shows:
        return Proposal("seen", wins=False)
    # Whoever picks out their maal has seen the tiplu.
    return Proposal("unseen", wins=False) if len(cards) >= NEARLY_WHOLE else Proposal("seen", False, is_shown=False)
