"""Names each assembled card, and says how sure that is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.cards import Card
from vision.arrays import Floats, logit, sigmoid, softmax
from vision.classes import CLASS_CARDS, JOKER_CLASS
from vision.options import ReadOptions
from vision.reader import tuning
from vision.reader.assemble.assignment import Assembled

_LEAST_RUNNER_UP, _MOST_RUNNERS_UP = 1e-4, 3
_BLACK_TO_RED = np.array([(0, 0.3, 0.7, 0), (0, 0, 0, 0), (0, 0, 0, 0), (0, 0.5, 0.5, 0)])
"""For each suit read without colour, which red suit it may really be."""


@dataclass(frozen=True, eq=False)
class NamedCard:
    card: Card
    confidence: float
    doubtful: bool
    runners_up: tuple[tuple[Card, float], ...]
    foreign: bool
    """Whether its rank is taken for a letter that the reader does not know."""
    assembled: Assembled


def _votes(cards: Sequence[Assembled]) -> tuple[Floats, Floats]:
    """Each card's probability of every name, and its log-odds of a foreign letter."""
    indices = [index for card in cards for index in card.indices]
    starts = np.cumsum([0, *(len(card.indices) for card in cards[:-1])])
    real, legible, foreign = np.array([(index.real, index.legible, index.foreign) for index in indices]).T
    weights, shown = real * (0.3 + 0.7 * legible), real * legible + 1e-6
    evidence = np.add.reduceat(weights[:, None] * np.log(np.array([index.names for index in indices]) + 1e-6), starts)
    # A card's indices share one typeface and so share its mistakes: several count for less than their sum.
    evidence /= np.sqrt(np.add.reduceat(weights, starts) * np.maximum.reduceat(weights, starts))[:, None]
    odds = np.add.reduceat(shown * logit(foreign.clip(1e-6, 1 - 1e-6)), starts) / np.add.reduceat(shown, starts)
    return softmax(evidence), odds


def _without_colour(beliefs: Floats) -> Floats:
    """Grey ink passes for black, so the models lean to spades and clubs."""
    ranked = beliefs[:, :JOKER_CLASS].reshape(-1, 4)
    moved = tuning.COLOURLESS_MISREAD_RATE * (ranked @ _BLACK_TO_RED - ranked * _BLACK_TO_RED.sum(1))
    return np.column_stack([(ranked + moved).reshape(len(beliefs), -1), beliefs[:, JOKER_CLASS]])


def _within_packs(beliefs: list[list[float]], orders: list[list[int]], packs: int) -> list[int]:
    """The surest cards choose first. A copy too many takes a plausible runner-up, or else keeps its name."""
    chosen, held = [order[0] for order in orders], Counter[int]()
    for at in sorted(range(len(chosen)), key=lambda at: -beliefs[at][orders[at][0]]):
        plausible = (name for name in orders[at] if beliefs[at][name] >= tuning.PLAUSIBLE_RUNNER_UP)
        chosen[at] = next((name for name in plausible if held[name] < packs or name == JOKER_CLASS), chosen[at])
        held[chosen[at]] += 1
    return chosen


def name_cards(cards: Sequence[Assembled], options: ReadOptions, colourless: bool = False) -> list[NamedCard]:
    if not cards:
        return []
    votes, odds = _votes(cards)
    votes = _without_colour(votes) if colourless else votes
    foreign = sigmoid(odds) * [card.counted * card.whole for card in cards] > tuning.SURE
    known = sigmoid(-odds - tuning.FOREIGN_KINSHIP * foreign.any()).tolist()
    beliefs, orders = votes.tolist(), np.argsort(-votes)[:, : _MOST_RUNNERS_UP + 1].tolist()
    chosen, named = _within_packs(beliefs, orders, options.packs), []
    for at, (card, belief, name) in enumerate(zip(cards, beliefs, chosen, strict=True)):
        confidence = belief[name] * known[at] * card.whole
        too_many = chosen.count(name) > options.packs and name != JOKER_CLASS
        guessed = all(index.guessed for index in card.indices)
        doubtful = confidence < tuning.SURE or too_many or guessed or not card.counted
        others = tuple((CLASS_CARDS[n], belief[n]) for n in orders[at] if n != name and belief[n] >= _LEAST_RUNNER_UP)
        named.append(NamedCard(CLASS_CARDS[name], confidence, doubtful, others, bool(foreign[at]), card))
    return named
