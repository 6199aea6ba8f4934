"""How the stages are put together: what a host must supply, and which looks are taken."""

import asyncio
import subprocess
import sys

import cv2
import numpy as np
import pytest

from tests.hand_photos import hand_pixels
from vision.options import ReadOptions
from vision.reader.pipeline import read_cards
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.shipped import shipped_models

HAND = "AS 2S 3S 9H 9H 9H JD QD KD 4C 4C 4C 6H 7H 8H 10S 10D 10C 5C 6C 7C".split()


@pytest.fixture(scope="module")
def pixels():
    return hand_pixels(HAND)


class Watched(OnnxRuntime):
    def __init__(self):
        super().__init__(shipped_models())
        self.looks = 0

    async def run(self, role, inputs):
        self.looks += role == "finder"
        assert inputs["images"].dtype == np.float32
        assert inputs["images"].flags.c_contiguous
        return await super().run(role, inputs)


class Browser:
    """Answers later, with RGBA, and offers nothing but the two protocols."""

    def __init__(self, pixels):
        self._runtime, self._picture = Watched(), ArrayPicture(np.dstack([pixels, np.full_like(pixels[..., 0], 255)]))
        self._colours, self.size = ArrayPicture(pixels), self._picture.size

    async def run(self, role, inputs):
        return await asyncio.sleep(0, await self._runtime.run(role, inputs))

    async def resized(self, box, size):
        return await asyncio.sleep(0, await self._picture.resized(box, size))

    async def crops(self, transforms, side):
        return await asyncio.sleep(0, np.insert(await self._colours.crops(transforms, side), 3, 255, axis=3))


def read(pixels, **options):
    runtime = Watched()
    return run_now(read_cards(runtime, ArrayPicture(pixels), ReadOptions(**options))), runtime.looks


def test_the_stages_load_nothing_that_a_phone_lacks():
    script = "import sys, vision.reader.pipeline; print(*{'cv2', 'scipy', 'PIL', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


def test_a_host_that_waits_reads_the_same(pixels):
    browser = Browser(pixels)
    with asyncio.Runner() as runner:
        assert runner.run(read_cards(browser, browser, ReadOptions(21))) == read(pixels, expect=21)[0]


@pytest.mark.parametrize("options", [{"expect": 21}, {"sizes": (16, 21, 22)}, {"sizes": (30,)}, {}])
def test_a_plain_hand_takes_one_look(pixels, options):
    reading, looks = read(pixels, **options)
    assert (sorted(card.card for card in reading.cards), reading.warnings, looks) == (sorted(HAND), (), 1)


@pytest.mark.parametrize("options", [{"expect": 22}, {"sizes": (23,)}])
def test_a_short_hand_is_looked_at_again(pixels, options):
    reading, looks = read(pixels, **options)
    assert [(notice.code, notice.values["found"]) for notice in reading.warnings] == [("too_few", 21)]
    assert looks >= 3


def test_a_distant_hand_gets_a_closer_look(pixels):
    far = cv2.copyMakeBorder(cv2.resize(pixels, (1000, 750)), 600, 600, 800, 800, cv2.BORDER_REPLICATE)
    reading, looks = read(far)
    assert (sorted(card.card for card in reading.cards), looks > 1) == (sorted(HAND), True)
