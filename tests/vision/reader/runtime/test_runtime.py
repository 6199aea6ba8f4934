import asyncio
import os
import subprocess
import sys

import numpy as np
import pytest

from vision.reader import crops
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.shipped import shipped_models

NOISE = np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8)


def test_a_runtime_that_waits_cannot_be_driven_without_a_loop():
    with pytest.raises(RuntimeError, match="must be awaited"):
        run_now(asyncio.sleep(0))


def test_outputs_come_by_name():
    images = np.zeros((2, 3, crops.SIDE, crops.SIDE), np.float32)
    assert run_now(OnnxRuntime(shipped_models()).run("reader", {"images": images}))["output"].shape == (2, 30)


def test_telemetry_is_off_before_onnx_runtime_loads():
    script = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
from vision import CardReader
"""
    environment = {key: value for key, value in os.environ.items() if key != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"


def test_a_part_at_its_own_size_is_those_pixels():
    assert (run_now(ArrayPicture(NOISE).resized((10, 20, 40, 30), (30, 10))) == NOISE[20:30, 10:40]).all()


def test_crops_may_turn_and_mirror_and_are_black_outside():
    transforms = np.array([[(1, 0, 8), (0, 1, 4)], [(0, 1, 8), (1, 0, 4)], [(-1, 0, 8), (0, 1, 4)]], float)
    plain, transposed, mirrored = run_now(ArrayPicture(NOISE).crops(transforms, 16))
    assert (plain == NOISE[4:20, 8:24]).all()
    assert (transposed == plain.swapaxes(0, 1)).all()
    assert (mirrored[:, :8] == NOISE[4:20, 7::-1]).all()
    assert not mirrored[:, 8:].any()


def test_what_is_shrunk_is_smoothed():
    means, picture = NOISE[:, :64].reshape(8, 8, 8, 8, 3).mean((1, 3)), ArrayPicture(NOISE)
    assert run_now(picture.resized((0, 0, 64, 64), (8, 8))) == pytest.approx(means, abs=2)
    assert run_now(picture.crops(np.array([[(8.0, 0, 0), (0, 8, 0)]]), 8))[0] == pytest.approx(means, abs=2)
