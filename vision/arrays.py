"""Names for the arrays that pass between the stages."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs lose the element type, so these say what is meant and leave it unchecked.
Pixels = NDArray[Any]
"""Bytes: height × width × RGB, or height × width for a mask."""

Floats = NDArray[Any]
