"""The arrays that pass between the stages, and the arithmetic that they share."""

import statistics
from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs lose the element type, so these say what is meant and leave it unchecked.
Pixels = NDArray[Any]
"""Bytes: height × width × RGB, or height × width for a mask."""

Floats = NDArray[Any]


def sigmoid(odds: Any) -> Any:
    return (1 + np.tanh(np.divide(odds, 2))) / 2


def logit(probability: Any) -> Any:
    bounded = np.clip(probability, 1e-12, 1 - 1e-12)
    return np.log(bounded / (1 - bounded))


def softmax(scores: Floats) -> Floats:
    """Along the last axis."""
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))


def median(values: Any) -> float:
    """NumPy's own is slower on short lists, and imports `numpy.ma`, which the phone host leaves out."""
    return float(statistics.median(values))


def as_complex(points: Any) -> Floats:
    """The last axis, x and y, as one number."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def lengths(spines: Floats) -> Floats:
    return np.asarray(np.hypot(*(spines[:, 1] - spines[:, 0]).T))
