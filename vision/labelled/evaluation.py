"""Compares readings with a folder's labels."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from vision.labelled.labels import Case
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
    def exact(self) -> bool:
        return not self.missed and not self.extra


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
    }
