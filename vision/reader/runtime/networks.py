"""Runs the models with ONNX Runtime, and checks that they are the ones this code was written for."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from vision.arrays import Floats
from vision.classes import CROP_SIDE, KINDS, SUITS
from vision.errors import ModelError
from vision.reader.runtime.protocols import Role
from vision.shipped import shipped_models

# Read on import. Without it ONNX Runtime writes a device id and queues events for its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

METADATA = {
    "finder": {"format": "1", "role": "finder", "names": "index", "keypoints": "top bottom"},
    "reader": {
        "format": "1",
        "role": "reader",
        "names": " ".join((*KINDS, *SUITS, "foreign")),
        "side": str(CROP_SIDE),
    },
    "jokers": {"format": "1", "role": "jokers", "side": str(CROP_SIDE)},
}


def _session(folder: Path, role: Role, threads: int) -> onnxruntime.InferenceSession:
    path = folder / f"{role}.onnx"
    if role == "jokers" and not path.exists():  # a taught deck has only the two that read indices
        path = shipped_models() / path.name
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads that spin would take the cores from the other model, and from the server.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"{path}: cannot be loaded ({error})") from error
    found = session.get_modelmeta().custom_metadata_map
    for key, wanted in METADATA[role].items():
        if found.get(key) != wanted:
            raise ModelError(f"{path}: its {key} is {found.get(key)!r}, where a {role} has {wanted!r}")
    return session


class OnnxRuntime:
    """A `Runtime` with the models in a folder. It never waits, and threads may share it."""

    def __init__(self, folder: Path, roles: tuple[Role, ...] = get_args(Role), threads: int = 0) -> None:
        self._sessions = {role: _session(folder, role, threads) for role in roles}

    async def run(self, role: Role, inputs: Mapping[str, Floats]) -> Mapping[str, Floats]:
        session = self._sessions[role]
        return dict(zip((output.name for output in session.get_outputs()), session.run(None, inputs), strict=True))
