"""Measures two sets of models on the same drawn hands."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from vision.arrays import Floats, Pixels
from vision.card_reader import CardReader
from vision.labels import Case
from vision.reader.photo.files import Photo
from vision.training.labelled.evaluation import Outcome
from vision.training.scenes.composition import cards_shown
from vision.training.teaching.reports import Score


def outcome(reader: CardReader, picture: Pixels, labels: Floats) -> Outcome:
    clear, covered = cards_shown(labels)
    case = Case("drawn", Path(), Counter(clear), Counter(covered), len(clear) + len(covered))
    return Outcome(case, reader.read(Photo(picture), case.expect), 0)


def score(outcomes: Sequence[Outcome]) -> Score:
    return Score(
        hands=len(outcomes),
        exact=sum(each.exact for each in outcomes),
        cards=sum(each.case.cards.total() for each in outcomes),
        errors=sum(max(each.missed.total(), each.extra.total()) for each in outcomes),
    )
