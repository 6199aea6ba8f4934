"""What the stages ask of a host. Every call is awaited, since a browser can only answer later."""

from collections.abc import Coroutine, Mapping
from typing import Any, Literal, Protocol, TypeVar

from vision.arrays import Floats, Pixels

Role = Literal["finder", "reader", "jokers"]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_Result = TypeVar("_Result")


class Runtime(Protocol):
    async def run(self, role: Role, inputs: Mapping[str, Floats]) -> Mapping[str, Floats]:
        """Run a model on contiguous 32-bit floats, and give every one of its outputs by name."""


class Picture(Protocol):
    """An upright photo whose pixels the host holds.

    Coordinates are a canvas's: the first pixel covers 0 to 1. Results are bytes, RGB or RGBA. What is shrunk by more
    than half is smoothed first, and what lies outside the photo is black.
    """

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""

    async def resized(self, box: Box, size: tuple[int, int]) -> Pixels:
        """This part of the photo, stretched to this width and height."""

    async def crops(self, transforms: Floats, side: int) -> Pixels:
        """A square for each 2 × 3 matrix, which takes the square's (x, y, 1) to the photo's (x, y)."""


def run_now(stage: Coroutine[Any, Any, _Result]) -> _Result:
    """Drive a stage without an event loop, on a runtime that never waits."""
    try:
        stage.send(None)
    except StopIteration as done:
        result: _Result = done.value
        return result
    stage.close()
    raise RuntimeError("this runtime waits, so its stages must be awaited")
