"""The carpet as it would look from straight above, worked out from the cards: they are all the same rectangle."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, median

_USUAL_WIDTH = 0.69
_SIZE_ERROR = 0.03
"""How far the cube root of an outline's area is usually out."""
_STEEPEST = 0.5
"""The nearest card is never taken to be more than this much larger, in that measure, than the middle one."""


@dataclass(frozen=True)
class Plan:
    """Points and directions are complex numbers, in card lengths. Y runs down, and a mirrored photo is put right."""

    centres: Floats
    axes: Floats
    """Of length 1, along each card's long edges. A card looks the same from both ends, so the sign means nothing."""
    width: float

    def offsets(self) -> Floats:
        """[from, to]: where one card's centre lies in the other's frame, as along + across·i."""
        return np.asarray((self.centres - self.centres[:, None]) / self.axes[:, None])

    def turns(self) -> Floats:
        """[from, to]: the angle between two cards, up to a quarter turn either way."""
        return np.asarray(np.angle((self.axes / self.axes[:, None]) ** 2) / 2)

    def covered(self) -> Floats:
        """The share of each two cards that would overlap, if they were parallel."""
        offsets = self.offsets()
        shares = np.maximum(1 - np.abs(offsets.real), 0) * np.maximum(1 - np.abs(offsets.imag) / self.width, 0)
        return np.asarray(np.maximum(shares, shares.T))

    def gaps(self) -> Floats:
        """The bare carpet between each two cards. Where they overlap it is negative, by how deeply."""
        offsets, turns = self.offsets(), self.turns()
        cos, sin = np.cos(turns), np.abs(np.sin(turns))
        along = np.abs(offsets.real) - (1 + cos + self.width * sin) / 2
        across = np.abs(offsets.imag) - (self.width + sin + self.width * cos) / 2
        gaps = np.where((along > 0) & (across > 0), np.hypot(along, across), np.maximum(along, across))
        return np.asarray(np.maximum(gaps, gaps.T))


def _sides(outlines: Floats) -> tuple[Floats, Floats]:
    a, b, c, d = outlines.swapaxes(0, 1)
    return (b - a + c - d) / 2, (d - a + c - b) / 2


def _robust_fit(terms: Floats, values: Floats, error: float, prior: Floats, firmness: Floats) -> Floats:
    """Least squares that leans to `prior` and discounts the rows that fit worst."""
    weights, fitted = np.ones(len(values)), prior
    for _ in range(3):
        weighted = terms.T * weights
        fitted = np.linalg.solve(weighted @ terms + np.diag(firmness), weighted @ values + firmness * prior)
        weights = 1 / (1 + ((terms @ fitted - values) / (2 * error)) ** 2)
    return fitted


def _without_perspective(outlines: Floats) -> Floats:
    """In a view of a plane, the cube root of a small shape's area is a linear function of where it is seen."""
    across, along = _sides(outlines)
    sizes = np.cbrt(np.abs(across[:, 0] * along[:, 1] - across[:, 1] * along[:, 0]) + 1e-9)
    terms = np.column_stack([outlines.mean(1), np.ones(len(outlines))])
    fitted = _robust_fit(terms, sizes / median(sizes), _SIZE_ERROR, np.array([0, 0, 1]), np.array([4, 4, 1e-3]))
    slope = fitted[:2] / fitted[2]
    slope *= _STEEPEST / max(np.abs(outlines @ slope).max(), _STEEPEST)
    return np.asarray(outlines / (1 + outlines @ slope)[..., None])


def _without_foreshortening(outlines: Floats) -> Floats:
    """Finds the measure in which every card is 1 long, of the usual width, and square at its corners."""

    def products(u: Floats, v: Floats) -> Floats:
        return np.column_stack([u[:, 0] * v[:, 0], u[:, 0] * v[:, 1] + u[:, 1] * v[:, 0], u[:, 1] * v[:, 1]])

    across, along = _sides(outlines)
    across = across / _USUAL_WIDTH
    terms = np.concatenate([products(along, along), products(across, across), 2 * products(across, along)])
    values = np.repeat([1, 1, 0], len(outlines))
    xx, xy, yy = _robust_fit(terms, values, 0.15, np.array([1, 0, 1]), np.full(3, 0.3))
    strengths, ways = np.linalg.eigh([[xx, xy], [xy, yy]])
    return np.asarray(outlines @ (ways * np.sqrt(np.maximum(strengths, 0.1))) @ ways.T)


def plan_of(outlines: Floats) -> Plan:
    """`outlines` are cards × 4 × 2 pixels, each from the card's own top left to its top right and on round."""
    across, along = (side @ (1, 1j) for side in _sides(outlines))
    if median((along * across.conj()).imag) < 0:
        outlines = outlines * (-1, 1)
    length = median(np.abs(along)) + 1e-9
    flat = _without_foreshortening(_without_perspective((outlines - outlines.mean((0, 1))) / length))
    across, along = (side @ (1, 1j) for side in _sides(flat))
    length = median(np.abs(along)) + 1e-9
    width = float(np.clip(median(np.abs(across)) / length, 0.55, 0.8))
    return Plan(flat.mean(1) @ (1, 1j) / length, np.exp(1j * np.angle(along + 1j * across)), width)
