"""Builds the Ultralytics networks, and stores them as plain arrays and as ONNX."""

import copy
import os
import tempfile
import warnings
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np
import onnx
import torch
from PIL import Image

from vision.classes import CROP_SIDE
from vision.reader.runtime import networks

_PILLOW_OPEN = Image.open
# Ultralytics reads these when it is imported.
_CONFIG = tempfile.TemporaryDirectory(prefix="marriage-yolo-")
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=_CONFIG.name)

# It would also make a device id out of the network card's address.
with mock.patch("uuid.getnode", return_value=0):
    from ultralytics.nn.tasks import ClassificationModel, PoseModel
    from ultralytics.utils.loss import v8PoseLoss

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


def classifier(outputs: int) -> Any:
    """The reader and the joker model differ only in their outputs."""
    return ClassificationModel(_recipe("reader"), nc=outputs, verbose=False)


def fast_arithmetic(device: torch.device) -> torch.autocast:
    """Bfloat16, on a CPU that has instructions for it. The others emulate it slowly."""
    native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", torch.bfloat16, enabled=native)


def finder_predictions(network: Any, images: torch.Tensor) -> dict[str, Any]:
    """What `finder_loss` takes."""
    with fast_arithmetic(images.device):
        predictions = network(images)
    predictions = predictions if network.training else predictions[1]
    return {
        name: part.float() if torch.is_tensor(part) else [each.float() for each in part]
        for name, part in predictions.items()
    }


def classified(network: Any, images: torch.Tensor) -> torch.Tensor:
    """A classifier's raw outputs."""
    with fast_arithmetic(images.device):
        features = network.model[:-1](images)
    output = network.model[-1](features.float())
    logits: torch.Tensor = output if network.training else output[1]
    return logits


def save_weights(network: torch.nn.Module, path: Path) -> None:
    """Plain arrays, because loading a `.pt` file can run code."""
    np.savez_compressed(path, **{name: values.cpu().numpy() for name, values in network.state_dict().items()})


def load_weights(network: torch.nn.Module, path: Path) -> None:
    """A last layer may differ: one that has since gained rows keeps those as they are, and a longer one is left out."""
    with np.load(path) as stored:
        for name, values in network.state_dict().items():
            if (earlier := torch.from_numpy(stored[name])).numel() <= values.numel():
                (values[: len(earlier)] if values.dim() else values).copy_(earlier)


def blend(network: torch.nn.Module, other: dict[str, torch.Tensor], share: float) -> None:
    """Move the weights this share of the way to `other`, the state of a close relative."""
    for name, values in network.state_dict().items():
        if values.is_floating_point():
            values.lerp_(other[name].to(values.device), share)


class _Outputs(torch.nn.Module):
    """A classifier's logits. For the finder, one output for each class: box, score, top and bottom."""

    def __init__(self, network: Any, finder: bool) -> None:
        super().__init__()
        self.network, self.finder = copy.deepcopy(network).cpu(), finder
        self.network.model[-1].dynamic = True

    def forward(self, images: torch.Tensor) -> Any:
        if not self.finder:
            return self.network(images)[1]
        boxes, *scores, spines = self.network(images)[0].split([4, 1, 1, 4], 1)
        return tuple(torch.cat([boxes, score, spines], 1) for score in scores)


def _halve_weights(graph: onnx.GraphProto) -> None:
    """Stored as 16-bit floats, for half the download. ONNX Runtime widens them once, as it loads the model."""
    for weight in graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name, values = weight.name, onnx.numpy_helper.to_array(weight)
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))


def export(network: torch.nn.Module, role: str, path: Path) -> None:
    outputs = ["output", "corners"] if role == "finder" else ["output"]
    axes = {"images": {0: "batch", 2: "height", 3: "width"}} | {name: {0: "batch"} for name in outputs}
    names: dict[str, Any] = {"input_names": ["images"], "output_names": outputs, "dynamic_axes": axes}
    module, images = _Outputs(network, role == "finder").eval(), torch.zeros(1, 3, CROP_SIDE, CROP_SIDE)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(module, (images,), path, **names, opset_version=17, dynamo=False)
    model = onnx.load(path)
    _halve_weights(model.graph)
    onnx.helper.set_model_props(model, networks.METADATA[role])
    onnx.save(model, path)
