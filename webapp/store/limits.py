"""How much a score file may hold. Each limit is far above what a family needs."""

from typing import Literal

MOST_TABLES = 2_000
MOST_PHOTOS = 10_000
MOST_BYTES = 8_000_000_000
"""Bounds whatever has no limit of its own, such as the number of books."""


class LimitReached(Exception):
    """Nothing was added."""

    def __init__(self, what: Literal["tables", "photos"], most: int) -> None:
        super().__init__(f"the score file holds {most} {what}, which is its limit")
        self.what, self.most = what, most
