"""Compares readings with a folder's labels."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from vision.labels import Case
from vision.results import Reading


@dataclass(frozen=True)
class Outcome:
    case: Case
    reading: Reading
    seconds: float

    def _unlabelled(self, names: list[str]) -> Counter[str]:
        return Counter(names) - self.case.cards - self.case.optional

    @property
    def missed(self) -> Counter[str]:
        return self.case.cards - Counter(card.card for card in self.reading.cards)

    @property
    def extra(self) -> Counter[str]:
        return self._unlabelled([card.card for card in self.reading.cards])

    @property
    def sure_but_wrong(self) -> Counter[str]:
        return self._unlabelled([card.card for card in self.reading.cards if not card.doubtful])

    @property
    def wrong_hands(self) -> list[Counter[str]]:
        """The labelled hands that are not a pile, card for card."""
        return _unmatched(self.case.hands or (), self._piles)

    @property
    def wrong_piles(self) -> list[Counter[str]]:
        return _unmatched(self._piles, self.case.hands or ())

    @property
    def _piles(self) -> list[Counter[str]]:
        return [Counter(card.card for card in cards) for cards in self.reading.piles.values()]

    @property
    def exact(self) -> bool:
        return not (self.missed or self.extra or self.wrong_hands or self.wrong_piles)


def _unmatched(hands: Sequence[Counter[str]], others: Sequence[Counter[str]]) -> list[Counter[str]]:
    left = list(hands)
    for other in others:
        if other in left:
            left.remove(other)
    return left


def _pile_figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    tables = [outcome for outcome in outcomes if outcome.case.hands is not None]
    if not tables:
        return {}
    hands = sum(len(outcome.case.hands or ()) for outcome in tables)
    return {
        "hands": 1 - sum(len(outcome.wrong_hands) for outcome in tables) / max(hands, 1),
        "unsure_piles": sum(bool(outcome.reading.regroupings) for outcome in tables) / len(tables),
    }


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Recall and precision count physical cards; `doubtful` and `sure_but_wrong` are shares of the cards read."""
    read = [card for outcome in outcomes for card in outcome.reading.cards]
    labelled = sum(outcome.case.cards.total() for outcome in outcomes)
    return {
        "photos": len(outcomes),
        "cards": labelled,
        "exact": sum(outcome.exact for outcome in outcomes) / len(outcomes),
        "recall": 1 - sum(outcome.missed.total() for outcome in outcomes) / max(labelled, 1),
        "precision": 1 - sum(outcome.extra.total() for outcome in outcomes) / max(len(read), 1),
        "doubtful": sum(card.doubtful for card in read) / max(len(read), 1),
        "sure_but_wrong": sum(outcome.sure_but_wrong.total() for outcome in outcomes) / max(len(read), 1),
        "seconds": statistics.median(outcome.seconds for outcome in outcomes),
        **_pile_figures(outcomes),
    }
