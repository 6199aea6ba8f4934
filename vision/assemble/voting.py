"""Names each assembled card, and says how sure that is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.cards import PACKS, Card
from vision.arrays import Floats, logit, sigmoid
from vision.assemble.assignment import Assembled
from vision.classes import CLASS_CARDS, JOKER_CLASS
from vision.read import crops
from vision.read.index import Index
from vision.results import Guess, Quad, ReadCard

_SURE = 0.95
_LEAST_RUNNER_UP, _MOST_RUNNERS_UP = 1e-4, 3
_PLAUSIBLE = 0.02
_FOREIGN_KINSHIP = 4.0
"""The log-odds that a rank gains of being a foreign letter, once one has been seen in its photo."""
_INDEX_BOX = np.array([(-0.32, -0.6), (0.32, -0.6), (0.32, 0.6), (-0.32, 0.6)])


def _quad(points: Floats, size: tuple[int, int]) -> Quad:
    a, b, c, d = ((round(x, 4), round(y, 4)) for x, y in (points / size).tolist())
    return a, b, c, d


def _box(index: Index) -> Floats:
    frame = crops.frame(index.spine)
    return np.asarray(index.centre + _INDEX_BOX @ crops.frame(index.spine, mirrored=frame[0] @ index.across < 0))


@dataclass(frozen=True, eq=False)
class NamedCard:
    """A physical card, in the photo's pixels."""

    card: Card
    confidence: float
    doubtful: bool
    runners_up: tuple[tuple[Card, float], ...]
    outline: Floats
    """The card's own top left, top right, bottom right and bottom left, as its clearest index stands."""
    indices: tuple[Index, ...]
    """The clearest first."""

    def result(self, size: tuple[int, int]) -> ReadCard:
        return ReadCard(
            card=str(self.card),
            confidence=round(self.confidence, 4),
            doubtful=self.doubtful,
            runners_up=tuple(Guess(str(card), round(belief, 4)) for card, belief in self.runners_up),
            outline=_quad(self.outline, size),
            indices=tuple(_quad(_box(index), size) for index in self.indices),
        )


def _beliefs(card: Assembled) -> Floats:
    """A card's indices share one typeface and so share its mistakes: several count for less than their sum."""
    weights = np.array([index.real * (0.3 + 0.7 * index.legible) for index in card.indices])
    evidence = weights @ np.log([index.names + 1e-6 for index in card.indices]) / np.sqrt(weights.sum() * weights.max())
    beliefs = np.exp(evidence - evidence.max())
    return np.asarray(beliefs / beliefs.sum())


def _foreign_odds(card: Assembled) -> float:
    weights = [index.real * index.legible + 1e-6 for index in card.indices]
    odds = logit(np.clip([index.foreign for index in card.indices], 1e-6, 1 - 1e-6))
    return float(np.average(odds, weights=weights))


def has_foreign_letters(cards: Sequence[Assembled]) -> bool:
    return any(card.counted and sigmoid(_foreign_odds(card)) * card.whole > _SURE for card in cards)


def _within_packs(beliefs: Sequence[Floats], packs: int) -> list[int]:
    """The surest cards choose first. A copy too many takes a plausible runner-up, or else keeps its name."""
    chosen, held = [0] * len(beliefs), Counter[int]()
    for at in sorted(range(len(beliefs)), key=lambda at: -beliefs[at].max()):
        ranked = np.argsort(-beliefs[at]).tolist()
        free = (n for n in ranked if beliefs[at][n] >= _PLAUSIBLE and (held[n] < packs or n == JOKER_CLASS))
        chosen[at] = next(free, ranked[0])
        held[chosen[at]] += 1
    return chosen


def name_cards(cards: Sequence[Assembled], packs: int = PACKS) -> list[NamedCard]:
    beliefs = [_beliefs(card) for card in cards]
    chosen = _within_packs(beliefs, packs)
    kinship, named = _FOREIGN_KINSHIP * has_foreign_letters(cards), []
    for card, belief, name in zip(cards, beliefs, chosen, strict=True):
        others = [n for n in np.argsort(-belief).tolist() if n != name and belief[n] >= _LEAST_RUNNER_UP]
        confidence = float(belief[name] * sigmoid(-_foreign_odds(card) - kinship)) * card.whole
        too_many = chosen.count(name) > packs and name != JOKER_CLASS
        runners_up = tuple((CLASS_CARDS[n], float(belief[n])) for n in others[:_MOST_RUNNERS_UP])
        doubtful = confidence < _SURE or too_many or not card.counted or all(i.guessed for i in card.indices)
        named.append(NamedCard(CLASS_CARDS[name], confidence, doubtful, runners_up, card.outline, card.indices))
    return named
