"""The first stage, with a stand-in model that finds red squares."""

import cv2
import numpy as np
import pytest

from vision.reader.detection import spines_of
from vision.reader.find import find_spines, network_input
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now


class SquareFinder:
    """Like the real one it answers twice for each find, and faintly for nothing."""

    def __init__(self):
        self.shapes = []

    async def run(self, role, inputs):
        [image] = inputs["images"]
        self.shapes.append(image.shape[1:])
        _, _, boxes, middles = cv2.connectedComponentsWithStats((image[0] - image[1] > 0.4).astype(np.uint8))
        cells = [(9, 9, 8, 8, 0.01, 9, 4, 9, 14)]
        for (x, y), side in zip(middles[1:], boxes[1:, 3], strict=True):
            for score, slip in (0.5, 1), (0.9, 0):
                cells.append((x, y, side * 0.8, side * 0.8, score, x + slip, y - side / 2, x + slip, y + side / 2))
        cells = np.transpose(cells)[None]
        return {"output": cells, "other": cells[..., :1]}


def photo(places, size=(1000, 800)):
    pixels = np.full((*size[::-1], 3), 220, np.uint8)
    for x, y in places:
        pixels[y - 20 : y + 21, x - 20 : x + 21] = 220, 0, 0
    return ArrayPicture(pixels)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(("zoom", "box"), [(0.5, None), (0.77, None), (1.5, (200, 100, 520, 400))])
def test_a_spine_is_given_once_in_the_photos_own_pixels(zoom, box, mirrored):
    found = run_now(find_spines(SquareFinder(), photo([(300, 200)]), zoom, box, mirrored))
    assert spines_of(found["output"]) == pytest.approx(np.array([[(300, 180), (300, 220)]]), abs=1.5)
    assert (found["output"][0].score, found["other"]) == (0.9, [])


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_large_view_is_tiled_and_nothing_on_a_cut_is_lost_or_clipped(mirrored):
    places = [(750 + step, 100 + 60 * n) for n, step in enumerate((-45, -20, -8, 8, 20, 45))] + [(1400, 590), (30, 615)]
    finder = SquareFinder()
    spines = spines_of(run_now(find_spines(finder, photo(places, (1500, 1200)), 1, None, mirrored))["output"])
    assert sorted(map(tuple, spines.mean(1).round().tolist())) == sorted(places)
    assert finder.shapes == [(640, 800)] * 4


def test_shadows_are_lifted_to_paper_and_bright_parts_are_left():
    view = np.full((100, 400, 4), 240, np.uint8)
    view[:, 200:] = 60
    [image] = network_input(view)
    assert (image.shape, image.dtype) == ((3, 112, 400), np.float32)
    assert image[0, 50, [20, 380]] * 255 == pytest.approx([240, 170], abs=3)
    assert not image[:, 100:].any()
