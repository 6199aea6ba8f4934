"""The second stage, with a stand-in model that gives the answers it is handed."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.vision.placed import card
from vision.classes import CARDS, KINDS, SUITS
from vision.reader import crops
from vision.reader.detection import Detection, without_repeats
from vision.reader.read import IndexReader
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now

SPINE = np.array([[(100.0, 80), (100, 122)]])
NOISE = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)


def answer(kind="9", suit="S", firmness=15, slip=0.0, foreign=-15):
    output = np.zeros(crops.OUTPUTS)
    output[[KINDS.index(kind), crops.SUIT.start + SUITS.index(suit)]] = firmness
    output[[crops.RIGHT, crops.LEGIBLE, crops.FOREIGN]] = -9, 9, foreign
    output[crops.SHAPE][[0, 2]] = slip / crops.SHAPE_UNITS[0, 0]
    return output


class Script:
    def __init__(self, *answers):
        self.answers, self.batches = list(answers), []

    async def run(self, role, inputs):
        self.batches.append(len(inputs["images"]))
        return {"output": np.tile(self.answers.pop(0), (self.batches[-1], 1))}


def read(*answers, score=0.8, **options):
    script = Script(*answers)
    return run_now(
        IndexReader(script, ArrayPicture(NOISE), **options).read([Detection(SPINE[0], score=score)])
    ), script.batches


def test_a_plain_index_is_read_once():
    [index], batches = read(answer("Q", "H"))
    assert (CARDS[index.names.argmax()], batches) == ("QH", [1])
    assert index.real > 0.99 > 0.01 > index.right
    assert np.array([index.across, index.along]) == pytest.approx(crops.USUAL_SHAPE[2:] * 42)


def test_a_crooked_crop_is_cut_again_where_the_model_says():
    [index], batches = read(answer("6", slip=0.2), answer("9"))
    assert (CARDS[index.names.argmax()], batches) == ("9S", [1, 1])
    assert index.centre == pytest.approx((108.4, 101))


@pytest.mark.parametrize("unsure", [answer(firmness=4), answer(foreign=3)])
def test_an_index_in_doubt_is_nudged(unsure):
    [index], batches = read(unsure, unsure, answer("8"))
    assert (CARDS[index.names.argmax()], batches) == ("8S", [1, 1, 4])


def test_what_is_turned_down_is_tried_upside_down():
    [index], _ = read(answer("none"), answer(), answer())
    assert index.spine == pytest.approx(SPINE[0, ::-1])
    assert read(answer("none"), answer("none")) == ([], [1, 1])


def real(output, score, known=0):
    adapter = SimpleNamespace(revise=lambda role, rows, _: np.column_stack([rows, [known]]))
    reader = IndexReader(Script(output), ArrayPicture(NOISE), adapter)
    return run_now(reader.read_at([Detection(SPINE[0], score=score)]))[0].real


def test_a_faint_find_and_a_joker_need_firmer_readings_unless_they_are_known():
    rank, joker = answer(firmness=5), answer("MAN", firmness=5)
    assert real(rank, 0.07) < real(rank, 0.3) < real(rank, 0.6)
    assert real(joker, 0.3) < real(rank, 0.3) == pytest.approx(real(joker, 0.07, known=1), abs=1e-3)


def test_an_adapter_can_save_what_the_model_turned_down():
    [index], _ = read(answer("none"), adapter=SimpleNamespace(revise=lambda role, rows, pixels: answer("K")[None]))
    assert CARDS[index.names.argmax()] == "KS"


def test_a_mirrored_reader_cuts_flipped_crops_and_finds_the_card_on_the_other_side():
    plain = IndexReader(None, ArrayPicture(NOISE))
    transforms = np.concatenate([plain.transforms(SPINE), replace(plain, mirrored=True).transforms(SPINE)])
    upright, flipped = run_now(plain.picture.crops(transforms, crops.SIDE)).astype(int)
    assert flipped[:, ::-1] == pytest.approx(upright, abs=1)
    assert read(answer(), mirrored=True)[0][0].across[0] < 0 < read(answer())[0][0].across[0]


def test_a_dim_crop_reaches_the_model_much_as_a_bright_one_does():
    bright, dim = crops.standardised([NOISE[:64, :64], NOISE[:64, :64] // 2 + 10])
    assert dim == pytest.approx(bright, abs=0.12)
    assert (bright.mean(), bright.std()) == pytest.approx((0, 1), abs=0.07)


def test_of_two_indices_on_one_piece_of_ink_the_better_stays():
    best, beside = card("9S", "TL")[0], replace(card("4H", "TL", 20)[0], real=0.95)
    through_its_suit = replace(best, spine=best.spine + np.array([0, 26]), real=0.9)
    unlikely = replace(card("2C", "TL", 300)[0], real=0.01)
    assert without_repeats([through_its_suit, beside, best, unlikely]) == [best, beside]


@pytest.mark.parametrize(
    ("as_given", "flipped", "mirrored", "batches"),
    [
        (answer(), answer(), False, [6]),
        (answer(foreign=-2), answer(), True, [6, 6]),
        (answer(foreign=-2), answer(firmness=4), False, [6, 6]),
        (answer("none"), answer("none", firmness=3), False, [6, 6]),
    ],
)
def test_a_photo_is_mirrored_only_if_it_reads_clearly_better_flipped(as_given, flipped, mirrored, batches):
    script, found = Script(as_given, flipped), [Detection(SPINE[0], score=0.8)] * 6
    reader = IndexReader(script, ArrayPicture(NOISE))
    readings = run_now(reader.read_at(found))
    assert (run_now(reader.reads_better_flipped(found, readings)), script.batches) == (mirrored, batches)
