"""Builds the Ultralytics networks, and stores them as plain arrays and as ONNX."""

import copy
import os
import tempfile
import warnings
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnx
import torch
from PIL import Image

_PILLOW_OPEN = Image.open
# Ultralytics reads these when it is imported.
_CONFIG = tempfile.TemporaryDirectory(prefix="marriage-yolo-")
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=_CONFIG.name)

from ultralytics.nn.tasks import ClassificationModel, PoseModel  # noqa: E402
from ultralytics.utils.loss import v8PoseLoss  # noqa: E402

# Ultralytics swaps in its own, which meets every bad file by importing a package that we do not have.
Image.open = _PILLOW_OPEN


def _recipe(name: str) -> str:
    return str(files("marriage.datasets") / f"{name}.yaml")


def finder_network() -> Any:
    network = PoseModel(_recipe("finder"), verbose=False)
    network.args = SimpleNamespace(box=3.0, cls=1.0, dfl=1.0, pose=12.0, kobj=0.0)
    network.kpt_oks_sigmas = [0.4, 0.4]
    return network


def finder_loss(network: Any) -> Any:
    # Indices in a fan lie closer than the usual ten cells would allow.
    return v8PoseLoss(network, tal_topk=5)


def reader_network() -> Any:
    return ClassificationModel(_recipe("reader"), verbose=False)


def save_weights(network: torch.nn.Module, path: Path) -> None:
    """Plain arrays, because loading a `.pt` file can run code."""
    np.savez_compressed(path, **{name: values.cpu().numpy() for name, values in network.state_dict().items()})


def load_weights(network: torch.nn.Module, path: Path) -> None:
    with np.load(path) as stored:
        network.load_state_dict({name: torch.from_numpy(stored[name]) for name in stored})


class _FinderOutputs(torch.nn.Module):
    names = ("output",)

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network
        network.model[-1].dynamic = True

    def forward(self, images: torch.Tensor) -> Any:
        return self.network(images)[0]


class _ReaderOutputs(torch.nn.Module):
    names = ("output", "features")

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.backbone, self.head = network.model[:-1], network.model[-1]

    def forward(self, images: torch.Tensor) -> Any:
        features = self.backbone(images)
        return self.head(features)[1], features.flatten(1)


def export(network: torch.nn.Module, side: int, metadata: dict[str, str], path: Path) -> None:
    twin = (_FinderOutputs if isinstance(network, PoseModel) else _ReaderOutputs)(copy.deepcopy(network).cpu())
    axes = {"images": {0: "batch", 2: "height", 3: "width"}} | {name: {0: "batch"} for name in twin.names}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            twin.eval(),
            (torch.zeros(1, 3, side, side),),
            path,
            input_names=["images"],
            output_names=list(twin.names),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, path)
