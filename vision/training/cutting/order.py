"""Checks that a suit lies from ace to king, without holding a deck's foreign letters against it."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import RANKS, SUITS
from vision.training.cutting.faces import ink_of

_SURE, _RULED_OUT = 0.9, 0.05
_NUMBERS, _LETTERS = set(range(1, 10)), {0, 10, 11, 12}
_RED = [suit in "HD" for suit in SUITS]


def _table(probabilities: Floats) -> Floats:
    """Card by rank by suit."""
    return probabilities[:, :-1].reshape(len(probabilities), len(RANKS), len(SUITS))


def _has_rival(ranks: Floats, at: int, rank: int) -> bool:
    """Against a number in a number's place, whatever lies where the letters belong has no claim."""
    places = _NUMBERS if at in _NUMBERS and rank in _NUMBERS else range(len(ranks))
    return any(ranks[other, rank] > _RULED_OUT for other in places if other != at and other < len(ranks))


def _sure_ranks(probabilities: Floats) -> dict[int, int]:
    """The rank of each card that can be trusted.

    An unknown letter is often read, with confidence, as some other rank. So a reading counts only if no other card
    has a better claim to that rank, and if the deck's other numbers, or all its letters, are read too.
    """
    ranks = _table(probabilities).sum(2)
    sure = {at: rank for at, rank in np.argwhere(ranks > _SURE).tolist() if not _has_rival(ranks, at, rank)}
    read = set(np.argwhere(ranks > _SURE)[:, 1].tolist())
    trusted = (_NUMBERS if len(read & _NUMBERS) >= 7 else set()) | (_LETTERS if read >= _LETTERS else set())
    return {at: rank for at, rank in sure.items() if rank in trusted}


def runs_backwards(faces: Sequence[Pixels], probabilities: Floats) -> bool:
    """As a suit does in a photo that is upside down. Where nothing can be read, ink tells: it grows with the rank."""
    places = np.arange(len(faces)) - (len(faces) - 1) / 2
    if len(sure := _sure_ranks(probabilities)) >= 5:
        return bool(np.cov(list(sure), list(sure.values()))[0, 1] < 0)
    return bool(places @ [ink_of(face).mean() for face in faces] < 0)


def misplaced(probabilities: Floats) -> list[tuple[int, int]]:
    """Each card that is out of place, with the rank that it seems to be."""
    return [(at, rank) for at, rank in _sure_ranks(probabilities).items() if at != rank]


def missing_rank(probabilities: Floats) -> int | None:
    """Of twelve cards, the gap that leaves most of them in their places, if it is clearly the best."""
    ranks, places = _table(probabilities).sum(2), np.arange(len(probabilities))
    in_place = np.array([ranks[places, places + (places >= gap)].sum() for gap in range(len(RANKS))])
    next_best, best = np.sort(in_place)[-2:]
    return int(in_place.argmax()) if best > len(probabilities) / 2 and best - next_best > 0.5 else None


def other_suits(probabilities: Floats, suit: int) -> dict[int, int]:
    """The cards that seem to be of another suit. A lone one must differ in colour, as shapes can be misread."""
    suits = _table(probabilities).sum(1)
    seen = {int(at): int(other) for at, other in np.argwhere(suits > _SURE)}
    commonest = int(suits.sum(0).argmax())
    if list(seen.values()).count(commonest) < 10:
        return {}
    if commonest != suit:
        return dict.fromkeys(range(len(probabilities)), commonest) if suits[:, suit].max() < 0.5 else {}
    return {at: other for at, other in seen.items() if _RED[other] != _RED[suit]}


def ordinary_cards(probabilities: Floats) -> dict[int, int]:
    """Each card that is plainly no joker, with its class."""
    return {int(at): int(card) for at, card in np.argwhere(probabilities[:, :-1] > _SURE)}
