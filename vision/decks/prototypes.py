"""A nearest-neighbour classifier that weighs its examples against the reader model's opinion.

It overrules a sure model only where the model has been seen to go wrong, so other decks read as they did.
"""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats
from vision.decks.descriptors import distances

SAME_PRINT = 0.04
"""Examples nearer than this are taken for one print."""
_EVEN_AT, _NOISE, _STEEPNESS = 0.065, 0.005, 8
"""An example at this distance counts for as much as the model does; at half the distance, 2 ** 8 times as much."""
_CHECKED, _SURE_MODEL = 3.0, 3.3
"""Votes, where a card that nobody touched has one. A lone correction of a sure model raises a doubt and no more."""
_SECOND_PRINT = 0.25
"""A deck has one print for each name, so votes count for less where their name already has another."""
_DECISIVENESS = 3
_MISTAKEN, _NEWS, _NEVER_WRONG = 30.0, 0.03, 1e-4
"""How readily a name overrules a sure model: where it has made this very mistake, has needed telling, or has not."""
_DEFENCE = 10.0
"""How much more readily the examples of the model's own answer defend it, where it has been mistaken."""
_PLAIN_BELIEF = 0.98
_UNSEEN = 30.0
"""The evidence that stands in for a name of which there is no example yet, at most."""


@dataclass(frozen=True)
class Labels:
    """For each example, by the number of its name."""

    truth: Floats
    seen: Floats
    """-1 where the model gave none of the names."""
    sure: Floats
    checked: Floats

    @property
    def news(self) -> Floats:
        return np.asarray((self.truth != self.seen) | ~self.sure)


def _trusted(descriptors: Floats, labels: Labels, names: int, second_print: float) -> Floats:
    """What each example is believed to be, once all the examples of its print have voted."""
    alike = 1 / (1 + (distances(descriptors, descriptors) / SAME_PRINT) ** _STEEPNESS)
    named = labels.truth[:, None] == np.arange(names)
    votes = alike @ (named * np.where(labels.checked, _CHECKED, 1)[:, None])
    model = alike @ ((labels.seen[:, None] == np.arange(names)) * labels.sure[:, None]) / alike.sum(1, keepdims=True)
    elsewhere = (1 - alike) @ (named * np.where(labels.checked | ~labels.sure, 1, 2)[:, None])
    support = ((votes + _SURE_MODEL * model) * np.where(elsewhere > votes + 0.5, second_print, 1)) ** _DECISIVENESS
    return np.asarray(support / support.sum(1, keepdims=True))


class Prototypes:
    def __init__(self, descriptors: Floats, labels: Labels, names: int, one_print_each: bool = True) -> None:
        self._descriptors = descriptors
        self._trusted = _trusted(descriptors, labels, names, _SECOND_PRINT if one_print_each else 1)
        self.known: Floats = self._trusted.max(0) > 0.5
        """Which names there are examples of."""
        weights = self._trusted**2 * (labels.truth[:, None] == np.arange(names))
        news = weights[labels.news].max(0, initial=0)
        mistakes = np.array([weights[labels.seen == name].max(0, initial=0) for name in range(names)])
        mistakes *= _MISTAKEN * (1 - np.eye(names))
        self._overruling = np.maximum(mistakes, _NEWS * news + _NEVER_WRONG)
        self._defending = np.maximum(_DEFENCE * mistakes.max(1), 1)
        self._mistaken: Floats = mistakes.max(1) > 0
        self._of_foreign = _MISTAKEN * (news + _NEWS)

    def gaps(self, descriptors: Floats) -> Floats:
        """From each of these to each example."""
        return distances(descriptors, self._descriptors)

    def questions(self, beliefs: Floats) -> Floats:
        """Which of the model's answers are unsure, or have been corrected before."""
        return np.asarray((beliefs.max(1) < _PLAIN_BELIEF) | self._mistaken[beliefs.argmax(1)])

    def bears_out(self, gaps: Floats, beliefs: Floats) -> Floats:
        """Which of the model's answers are sure, are the nearest example's too, and stand against the rest."""
        revised, _ = self.revise(gaps, beliefs, np.zeros(len(gaps)))
        return np.asarray((beliefs * revised * self._trusted[gaps.argmin(1)]).sum(1) > _PLAIN_BELIEF)

    def revise(self, gaps: Floats, beliefs: Floats, foreign: Floats) -> tuple[Floats, Floats]:
        """The model's beliefs, revised; and how many times likelier each print is to be a known one than not."""
        evidence = (_EVEN_AT / (gaps + _NOISE)) ** _STEEPNESS @ self._trusted
        best, familiar = evidence.max(1, keepdims=True), (1 - foreign[:, None]) ** 2 + 1e-5
        unknown = familiar * (1 + np.minimum(best, _UNSEEN) * ~self.known)
        expected = beliefs * (1 + familiar * self._defending) + beliefs @ self._overruling
        revised = beliefs * unknown + np.maximum(expected, foreign[:, None] * self._of_foreign) * evidence
        return revised / revised.sum(1, keepdims=True), best[:, 0]
