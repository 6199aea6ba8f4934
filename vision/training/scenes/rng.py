"""The random source that all drawing shares."""

import math
import random

import numpy as np


class Rng(random.Random):
    """Seeded by any text, with NumPy's generator beside it for arrays."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(64))

    def odds(self, probability: float) -> bool:
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def colour(self, low: int = 0, high: int = 255) -> tuple[int, int, int]:
        return self.randint(low, high), self.randint(low, high), self.randint(low, high)
