"""Opens the ONNX models, and checks that they are the ones this code was written for."""

from pathlib import Path

import numpy as np
import onnxruntime

from vision.arrays import Floats
from vision.classes import SUITS
from vision.errors import ModelError
from vision.read import crops

METADATA = {
    "finder": {"format": "1", "role": "finder", "names": "index", "keypoints": "top bottom"},
    "reader": {
        "format": "1",
        "role": "reader",
        "names": " ".join((*crops.KINDS, *SUITS, "foreign")),
        "side": str(crops.SIDE),
    },
}


class Network:
    def __init__(self, folder: Path, role: str, threads: int = 0) -> None:
        path = folder / f"{role}.onnx"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Idle threads that spin would take the cores from the other model, and from the server.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{path}: cannot be loaded ({error})") from error
        found = self._session.get_modelmeta().custom_metadata_map
        for key, wanted in METADATA[role].items():
            if found.get(key) != wanted:
                raise ModelError(f"{path}: its {key} is {found.get(key)!r}, where a {role} has {wanted!r}")

    def __call__(self, images: Floats) -> Floats:
        output: Floats = self._session.run(None, {"images": np.ascontiguousarray(images, np.float32)})[0]
        return output
