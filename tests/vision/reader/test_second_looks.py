"""Which hands are looked at again, and what the count may settle."""

from types import SimpleNamespace
from unittest import mock

import numpy as np

from tests.carpet_photos import hand_places
from vision.classes import CARDS
from vision.options import ReadOptions
from vision.reader import second_looks
from vision.reader.assemble.assignment import assemble
from vision.reader.detection import Detection
from vision.reader.runtime.protocols import run_now
from vision.training.scenes.camera import move, project


def indices(count, bearing, zoom=250):
    found = []
    for at, place in enumerate(hand_places(count, bearing)):
        points = [(0.07, 0.04), (0.07, 0.24), (0.62, 0.04), (0.07, 0.76)]
        top, bottom, right, far = project(move(2000, 2000, zoom=zoom) @ place, np.array(points))
        names = np.eye(len(CARDS))[(at + bearing) % 52] + 1e-9
        found.append({"spine": np.array([top, bottom]), "names": names, "across": right - top, "along": far - top})
    return found


def index(fields, real=0.9999):
    return Detection(**fields, real=real, legible=1.0, right=0.001)


class Search:
    def __init__(self, found, hidden=()):
        self.found, self.hidden, self.boxes = list(found), hidden, []
        self.reader = SimpleNamespace(picture=SimpleNamespace(size=(4000, 4000)))

    async def look(self, zoom, box):
        self.boxes.append(box)
        self.found += [each for each in self.hidden if (box[:2] < each.centre).all() and (each.centre < box[2:]).all()]

    def counted(self):
        with mock.patch.object(second_looks, "find_faces", mock.AsyncMock(return_value=[])):
            run_now(second_looks.for_missing_cards(self, assemble(self.found), ReadOptions(piles=True)))
        return sum(card.counted for card in second_looks.with_whole_hands(assemble(self.found)))


def test_a_hand_a_card_short_is_looked_at_closely_and_no_other():
    *shown, last = map(index, indices(21, 0))
    search = Search([*shown, *map(index, indices(9, 180))], [last])
    assert (search.counted(), len(search.boxes)) == (30, 1)


def test_a_faint_card_completes_a_hand_but_is_not_added_to_a_few_maal_cards():
    for count, counted in ((21, 21), (6, 5)):
        *shown, last = indices(count, 0)
        assert Search([*map(index, shown), index(last, real=0.6)]).counted() == counted


def test_far_hands_are_looked_at_closely():
    search = Search(map(index, indices(21, 0, zoom=120) + indices(3, 180, zoom=120)))
    assert (search.counted(), len(search.boxes)) == (24, 2)
