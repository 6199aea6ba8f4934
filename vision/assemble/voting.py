"""Names each assembled card, and says how sure that is."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from vision.arrays import Floats
from vision.assemble.assignment import Assembled
from vision.classes import CARDS, JOKER
from vision.read import crops
from vision.results import Guess, Quad, ReadCard

COPIES = 3
_SURE = 0.95
_LEAST_RUNNER_UP, _MOST_RUNNERS_UP = 1e-4, 3
_PLAUSIBLE = 0.02
_FOREIGN_KINSHIP = 4.0
"""The log-odds that a rank gains of being a foreign letter, once one has been seen in its photo."""
_INDEX_BOX = np.array([(-0.32, -0.6), (0.32, -0.6), (0.32, 0.6), (-0.32, 0.6)])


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
    return any(card.counted and expit(_foreign_odds(card)) * card.whole > _SURE for card in cards)


def _within_three_packs(beliefs: Sequence[Floats]) -> list[int]:
    """The surest cards choose first. A fourth copy takes a plausible runner-up, and keeps its name if it has none."""
    chosen, held = [0] * len(beliefs), Counter[int]()
    for at in sorted(range(len(beliefs)), key=lambda at: -beliefs[at].max()):
        ranked = np.argsort(-beliefs[at]).tolist()
        free = (n for n in ranked if beliefs[at][n] >= _PLAUSIBLE and (held[n] < COPIES or CARDS[n] == JOKER))
        chosen[at] = next(free, ranked[0])
        held[chosen[at]] += 1
    return chosen


def _quad(points: Floats, size: tuple[int, int]) -> Quad:
    a, b, c, d = ((round(x, 4), round(y, 4)) for x, y in (points / size).tolist())
    return a, b, c, d


def name_cards(cards: Sequence[Assembled], size: tuple[int, int]) -> tuple[ReadCard, ...]:
    beliefs = [_beliefs(card) for card in cards]
    chosen = _within_three_packs(beliefs)
    kinship, named = _FOREIGN_KINSHIP * has_foreign_letters(cards), []
    for card, belief, name in zip(cards, beliefs, chosen, strict=True):
        others = [n for n in np.argsort(-belief).tolist() if n != name and belief[n] >= _LEAST_RUNNER_UP]
        confidence = float(belief[name] * expit(-_foreign_odds(card) - kinship)) * card.whole
        too_many = chosen.count(name) > COPIES and CARDS[name] != JOKER
        named.append(
            ReadCard(
                card=CARDS[name],
                confidence=round(confidence, 4),
                doubtful=confidence < _SURE or too_many or not card.counted,
                runners_up=tuple(Guess(CARDS[n], round(float(belief[n]), 4)) for n in others[:_MOST_RUNNERS_UP]),
                outline=_quad(card.outline, size),
                indices=tuple(_quad(i.centre + _INDEX_BOX @ crops.frame(i.spine), size) for i in card.indices),
            )
        )
    return tuple(named)
