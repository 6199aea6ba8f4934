"""Times 12 MP photos from file to cards, beside the usual public card detector. Needs the train extra.

The peer is a JPEG decode and one YOLOv8m pass at 640 × 480 on ONNX Runtime. Untrained weights cost the same.
"""

import argparse
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
import onnxruntime
import torch
from PIL import Image

from benchmarks.carpet_layouts import Style
from benchmarks.carpets import carpet_photo
from benchmarks.learnt_hands import french_hand, learnt_from
from vision import CardReader, open_photo
from vision.arrays import Pixels
from vision.options import ReadOptions
from vision.reader.read import Adapter
from vision.training.runs import yolo  # noqa: F401 (it sets Ultralytics to work offline)
from vision.training.scenes.assets import Assets
from vision.training.scenes.hands import hand_photo
from vision.training.scenes.rng import Rng

HANDS, CARPETS, REPEATS = 8, 4, 3
SIZE = 4000, 3000

Read = Callable[[Path], object]


def load_peer(folder: Path) -> Read:
    from ultralytics.nn.tasks import DetectionModel

    network = DetectionModel("yolov8m.yaml", nc=52, verbose=False).fuse(verbose=False)
    network.model[-1].export = True
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, 3, 480, 640),)
        torch.onnx.export(network.eval(), example, folder / "peer.onnx", input_names=["images"], dynamo=False)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or its idle threads slow our turn
    session = onnxruntime.InferenceSession(folder / "peer.onnx", options)

    def peer(path: Path) -> object:
        images = cv2.dnn.blobFromImage(cv2.imread(str(path)), 1 / 255, (640, 480), swapRB=True)
        return session.run(None, {"images": images})

    return peer


def saved(path: Path, pixels: Pixels) -> Path:
    Image.fromarray(pixels).save(path, quality=92)
    return path


def ours(reader: CardReader, options: ReadOptions, adapter: Adapter | None, path: Path) -> object:
    return reader.read_with(open_photo(path, options.side), options, adapter)


def compare(title: str, photos: Sequence[Path], read: Read, peer: Read) -> None:
    seconds: list[list[float]] = [[], []]
    for path in [photos[0], *photos * REPEATS]:
        for times, rival in zip(seconds, (read, peer), strict=True):
            start = time.perf_counter()
            rival(path)
            times.append(time.perf_counter() - start)
    own, peers = (statistics.median(times[1:]) for times in seconds)
    print(f"{title}: ours {own:.3f} s, peer {peers:.3f} s, ratio {own / peers:.2f} (medians of {len(seconds[0]) - 1})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--played", type=int, default=100, help="hands to learn from, for the last row; 0 leaves it out"
    )
    played = parser.parse_args().played
    with tempfile.TemporaryDirectory() as name:
        folder, reader = Path(name), CardReader()
        hands = [saved(folder / f"{n}.jpg", hand_photo(Rng(f"{n}.jpg"), Assets(), SIZE)[0]) for n in range(HANDS)]
        carpets = [
            saved(folder / f"carpet-{n}.jpg", carpet_photo(f"speed/{n}", Assets(), Style(), SIZE)[0])
            for n in range(CARPETS)
        ]
        peer = load_peer(folder)
        compare("A hand", hands, partial(ours, reader, ReadOptions(expect=21), None), peer)
        compare("A carpet", carpets, partial(ours, reader, ReadOptions(piles=True), None), peer)
        if played:
            read = partial(ours, reader, ReadOptions(expect=21), learnt_from(played, folder))
            for path in hands:
                french_hand(path, SIZE)
            compare(f"A hand, after {played} of its deck", hands, read, peer)


if __name__ == "__main__":
    main()
