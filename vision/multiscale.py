"""Looks for indices at the scale that suits the photo."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from vision.arrays import Floats, Pixels
from vision.find.spines import find, lengths
from vision.read.indices import Index, Pyramid, read_indices, spines_of, without_repeats
from vision.runtime.networks import Network

_FIRST_LOOKS = ((960, 8), (400, 2), (176, 2), (1760, 1))
"""Long sides for a whole hand, a few cards, one card and a distant hand, and how many clear indices end the search."""
_LARGEST_LOOK = 2400
_BEST_SPINE, _SMALL_SPINE, _LARGE_SPINE = 26, 18, 40
_THOROUGH_SPINES = 21, 32
_MOST_SPINES = 400
_SIZE_RANGE = 1.7


def _clear_lengths(indices: list[Index]) -> Floats:
    """Jokers are left out: their word may be any length."""
    clear = [index for index in indices if index.real * index.names.max() * index.legible > 0.9]
    return lengths(spines_of([index for index in clear if not index.is_joker]))


def _weighed_by_size(index: Index, usual: float) -> Index:
    """The cards of one photo are of one size, give or take perspective."""
    ratio, widest = (index.length / usual / 1.3, 2.1) if index.is_joker else (index.length / usual, _SIZE_RANGE)
    excess = max(abs(math.log(ratio + 1e-9)) - math.log(widest), 0)
    return replace(index, real=float(expit(logit(index.real) - 15 * excess)))


def _look(finder: Network, reader: Network, pyramid: Pyramid, zoom: float, known: list[Index]) -> list[Index]:
    picture, shrunk = pyramid.near(zoom)
    spines, scores = (found[:_MOST_SPINES] for found in find(finder, picture, zoom * shrunk))
    spines, new = (spines + 0.5) * shrunk - 0.5, np.ones(len(spines), bool)
    for index in known:
        if index.real > 0.99:
            new &= np.linalg.norm(spines - index.spine, axis=2).mean(1) > 0.2 * index.length
    return without_repeats(known + read_indices(reader, pyramid, spines[new], scores[new]))


def _weighed(found: list[Index], first_clear: Floats) -> list[Index]:
    clear = _clear_lengths(found)
    usual = float(np.median(clear if len(clear) else first_clear))
    return without_repeats([_weighed_by_size(index, usual) for index in found])


def searches(finder: Network, reader: Network, pixels: Pixels) -> Iterator[list[Index]]:
    """The indices; then, if asked again, those after looking from a little nearer and a little further too."""
    pyramid, long_side = Pyramid(pixels), max(pixels.shape[:2])
    zooms: list[float] = []
    found: list[Index] = []
    for side, enough in _FIRST_LOOKS:
        zooms.append(side / long_side)
        found = _look(finder, reader, pyramid, zooms[-1], found)
        if len(_clear_lengths(found)) >= enough:
            break
    if not len(clear := _clear_lengths(found)):
        yield found
        return
    # In a tilted photo the far indices and the near ones may each need a look of their own.
    for length in np.percentile(clear, [10, 90]):
        zoom = min(_BEST_SPINE / length, _LARGEST_LOOK / long_side)
        if not any(_SMALL_SPINE <= length * tried <= _LARGE_SPINE or tried == zoom for tried in zooms):
            zooms.append(zoom)
            found = _look(finder, reader, pyramid, zoom, found)
    yield _weighed(found, clear)
    for spine in _THOROUGH_SPINES:
        found = _look(finder, reader, pyramid, min(spine / float(np.median(clear)), _LARGEST_LOOK / long_side), found)
    yield _weighed(found, clear)


def search(finder: Network, reader: Network, pixels: Pixels) -> list[Index]:
    return next(searches(finder, reader, pixels))
