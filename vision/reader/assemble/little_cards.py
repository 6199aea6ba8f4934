"""Sees through the little cards that a joker juggles in its picture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from vision.arrays import as_complex, median
from vision.reader import tuning
from vision.reader.detection import Detection

_LITTLE_CARD_REAL = 0.4
"""Low enough not to be counted, and high enough to be offered: a real card may lie like this."""


def _in_picture(indices: Sequence[Detection], joker: Detection) -> Iterator[Detection]:
    """Cards laid over a joker in a row or a column have their indices along its edges, and not here."""
    axes = np.array([-joker.across if joker.right > 0.5 else joker.across, joker.along])
    places = (np.reshape([index.centre for index in indices], (-1, 2)) - joker.centre) @ np.linalg.pinv(axes)
    return compress(indices, (np.abs(places - 0.5) < 0.5 - tuning.JOKER_PICTURE_MARGIN).all(1))


def _is_unlike_a_card(index: Detection, joker: Detection, others: Sequence[Detection]) -> bool:
    nearest = sorted(others, key=lambda other: np.linalg.norm(other.centre - joker.centre))[: tuning.NEIGHBOURS]
    small = bool(nearest) and index.length < tuning.LITTLE_CARD_SIZE * median([other.length for other in nearest])
    turn = np.angle((as_complex(index.along) * np.conj(as_complex(joker.along))) ** 2) / 2
    return small or bool(abs(turn) > tuning.LITTLE_CARD_TURN)


def with_little_cards_doubted(indices: Sequence[Detection]) -> list[Detection]:
    jokers = [index for index in indices if index.is_joker and index.real > tuning.FIRM_GUESS]
    ranked = [index for index in indices if not index.is_joker]
    inside = {index: joker for joker in jokers for index in _in_picture(ranked, joker)}
    others = [index for index in ranked if index not in inside and index.real > 0.9]
    little = [index for index, joker in inside.items() if _is_unlike_a_card(index, joker, others)]
    return [replace(index, real=index.real * _LITTLE_CARD_REAL) if index in little else index for index in indices]
