"""What is known about a photo before it is read."""

from collections.abc import Sequence
from dataclasses import dataclass

HAND = 21
_NEAR_MISS = 2


@dataclass(frozen=True)
class ReadOptions:
    expect: int | None = None
    """How many cards there must be. It settles close calls, and warns where it cannot."""
    sizes: tuple[int, ...] = ()
    """Without `expect`: the sizes of a whole hand. Any number may be shown, but a near miss gets a second look."""
    piles: bool = False
    """Whether the photo is of the whole table, so that its cards are grouped into hands."""
    packs: int = 3
    """How many copies of a card there are."""

    @property
    def side(self) -> int:
        """The photo may be shrunk as it is decoded, while its long side stays at least this."""
        return 3800 if self.piles else 1900


def nearest_size(count: int, sizes: Sequence[int]) -> int | None:
    """The size of a whole hand that this count is, or narrowly misses. A card is more often lost than invented."""
    near = (size for size in sizes if abs(size - count) <= _NEAR_MISS)
    return min(near, key=lambda size: (abs(size - count), -size), default=None)
