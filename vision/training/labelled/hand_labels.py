"""Turns a photo labelled only with its list of cards into labelled indices."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.arrays import Pixels
from vision.classes import CARDS, JOKER
from vision.labels import Case
from vision.reader.assemble.assignment import assemble
from vision.reader.detection import Detection
from vision.reader.read import IndexReader
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.reader.search import IndexSearch

_MOST_CORRECTED = 0.35
_LEAST_MARGIN = 1.5
"""Swapping the names of two cards must cost this much log-likelihood, or it is unclear which is which."""


@dataclass(frozen=True)
class NamedIndex:
    card: str
    index: Detection


class HandLabeller:
    """The models say where the cards are, and the list says what they are."""

    def __init__(self, models: Path) -> None:
        self._runtime = OnnxRuntime(models)

    def label(self, pixels: Pixels, case: Case) -> list[NamedIndex]:
        """Empty unless the cards found and the cards listed pair off beyond doubt: a wrong label would do harm."""
        listed = [name if name in CARDS else JOKER for name in case.cards.elements()]
        indices = run_now(IndexSearch(IndexReader(self._runtime, ArrayPicture(pixels))).run())
        cards = [card for card in assemble(indices, len(listed)) if card.counted]
        if not listed or len(cards) != len(listed):
            return []
        costs = np.array([-np.log([index.names + 1e-9 for index in card.indices]).mean(0) for card in cards])
        wanted = np.array([CARDS.index(name) for name in listed])
        names = wanted[linear_sum_assignment(costs[:, wanted])[1]]
        extra = costs[:, names] - costs[:, names].diagonal()[:, None]
        unclear = ((extra + extra.T < _LEAST_MARGIN) & (names[:, None] != names)).any()
        if unclear or (costs.argmin(1) != names).sum() > max(_MOST_CORRECTED * len(names), 1):
            return []
        return [NamedIndex(CARDS[n], index) for card, n in zip(cards, names, strict=True) for index in card.indices]
