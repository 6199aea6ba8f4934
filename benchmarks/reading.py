"""Times a 12 MP hand from file to cards, beside the usual public card detector. Needs the train extra.

The peer is a JPEG decode and one YOLOv8m pass at 640 × 480 on ONNX Runtime. Untrained weights cost the same.
"""

import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import cv2
import onnxruntime
import torch
from PIL import Image

from vision import CardReader, open_photo
from vision.scenes.assets import Assets
from vision.scenes.hands import hand_photo
from vision.scenes.rng import Rng
from vision.training import yolo  # noqa: F401 (it sets Ultralytics to work offline)

HANDS, REPEATS = 8, 3


def load_peer(folder: Path) -> Callable[[Path], object]:
    from ultralytics.nn.tasks import DetectionModel  # after `yolo`, which sets it to work offline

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


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        photos = [Path(name, f"{number}.jpg") for number in range(HANDS)]
        for path in photos:
            Image.fromarray(hand_photo(Rng(path.name), Assets(), (4000, 3000))[0]).save(path, quality=92)
        reader = CardReader()
        rivals = {"ours": lambda path: reader.read(open_photo(path), 21), "peer": load_peer(Path(name))}
        seconds: dict[str, list[float]] = {who: [] for who in rivals}
        for path in photos[:1] + photos * REPEATS:
            for who, read in rivals.items():
                start = time.perf_counter()
                read(path)
                seconds[who].append(time.perf_counter() - start)
    ours, peer = (statistics.median(each[1:]) for each in seconds.values())
    print(f"ours {ours:.3f} s, peer {peer:.3f} s, ratio {ours / peer:.2f} (medians of {HANDS * REPEATS})")


if __name__ == "__main__":
    main()
