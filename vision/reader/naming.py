"""The last stage: names each card, says how sure that is, and puts it as the public results have it."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from vision.arrays import Floats, logit, sigmoid
from vision.classes import CARDS, JOKER_CLASS
from vision.reader import crops, tuning
from vision.reader.detection import Detection, outlines_of, spines_of
from vision.results import Guess, Quad, ReadCard

_LEAST_RUNNER_UP, _MOST_RUNNERS_UP = 1e-4, 3
_INDEX_BOX = np.array([(-0.32, -0.6), (0.32, -0.6), (0.32, 0.6), (-0.32, 0.6)])


def has_foreign_letters(cards: Sequence[Detection]) -> bool:
    return any(card.counted and card.foreign * card.whole > tuning.SURE for card in cards)


def _within_packs(beliefs: list[list[float]], orders: list[list[int]], packs: int) -> list[int]:
    """The surest cards choose first. A copy too many takes a plausible runner-up, or else keeps its name."""
    chosen, held = [order[0] for order in orders], Counter[int]()
    for at in sorted(range(len(chosen)), key=lambda at: -beliefs[at][orders[at][0]]):
        plausible = (name for name in orders[at] if beliefs[at][name] >= tuning.PLAUSIBLE_RUNNER_UP)
        chosen[at] = next((name for name in plausible if held[name] < packs or name == JOKER_CLASS), chosen[at])
        held[chosen[at]] += 1
    return chosen


def _quads(points: Floats, size: tuple[int, int]) -> Iterator[Quad]:
    for a, b, c, d in (points / size).round(4).tolist():
        yield tuple(a), tuple(b), tuple(c), tuple(d)


def named(
    cards: Sequence[Detection], packs: int, size: tuple[int, int], mirrored: bool = False
) -> tuple[ReadCard, ...]:
    """`size` is the photo's."""
    votes = np.reshape([card.names for card in cards], (-1, len(CARDS)))
    familiar = sigmoid(-logit([card.foreign for card in cards]) - tuning.FOREIGN_KINSHIP * has_foreign_letters(cards))
    beliefs, orders = votes.tolist(), np.argsort(-votes)[:, : _MOST_RUNNERS_UP + 1].tolist()
    chosen, spines = _within_packs(beliefs, orders, packs), spines_of([i for card in cards for i in card.indices])
    boxes = _quads(spines.mean(1, keepdims=True) + _INDEX_BOX @ crops.frame(spines, mirrored), size)
    outlines, results = _quads(outlines_of(cards), size), []
    for card, belief, order, name, known in zip(cards, beliefs, orders, chosen, familiar.tolist(), strict=True):
        confidence = belief[name] * known * card.whole
        too_many = chosen.count(name) > packs and name != JOKER_CLASS
        doubtful = confidence < tuning.SURE or too_many or card.guessed or not card.counted
        others = (Guess(CARDS[n], round(belief[n], 4)) for n in order if n != name and belief[n] >= _LEAST_RUNNER_UP)
        indices = tuple(next(boxes) for _ in card.indices)
        results.append(ReadCard(CARDS[name], round(confidence, 4), doubtful, tuple(others), next(outlines), indices))
    return tuple(results)
