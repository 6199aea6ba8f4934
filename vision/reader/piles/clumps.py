"""Cards that overlap neatly, as a meld, a row or a fan does. A clump is never shared between hands."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats
from vision.reader.piles.plan import Plan

_OVERLAP = -0.12
"""Outlines are estimates, so cards that overlap by less may only be neighbours."""
_LEAST_COVERED = 0.25
"""The share of a card that its neighbour in a spread covers. Two hands may meet at a corner, and cover less."""
_NEAT_TURN, _WIDEST_FAN_STEP = 0.33, 0.7
"""In radians. Between the two, it takes three cards that turn about one point to tell a fan from a heap."""
_NEAREST_PIVOT, _SAME_PIVOT = 0.3, 0.4


@dataclass(frozen=True)
class Clumps:
    """Each array has an entry for each clump, or for each two."""

    members: list[list[int]]
    centres: Floats
    bends: Floats
    """The mean of the squares of its cards' axes: its angle is twice the clump's, and it is shorter in a fan."""
    spreads: Floats
    """How far its cards lie from its centre, at most."""
    gaps: Floats
    turns: Floats


def components(linked: Floats) -> list[list[int]]:
    """The sets that a symmetric table of links joins."""
    labels, linked = np.arange(len(linked)), linked | np.eye(len(linked), dtype=bool)
    while ((lowest := np.where(linked, labels, len(labels)).min(1)) != labels).any():
        labels = lowest[lowest]
    return [np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels.tolist())]


def _in_wide_fans(plan: Plan, overlapping: Floats) -> Floats:
    turns, linked = plan.turns(), np.zeros_like(overlapping)
    steps = overlapping & (np.abs(turns) > _NEAT_TURN * 0.6) & (np.abs(turns) < _WIDEST_FAN_STEP)
    pivots = plan.offsets() / np.where(steps, 1 - np.exp(1j * turns), 1)
    steps &= np.abs(pivots.real) > _NEAREST_PIVOT
    for card in np.flatnonzero(steps.sum(1) > 1):
        left, right = (np.flatnonzero(steps[card] & (way * turns[card] > 0)) for way in (-1, 1))
        alike = np.abs(pivots[card, left, None] - pivots[card, right]) < _SAME_PIVOT
        linked[card, left[alike.any(1)]] = linked[card, right[alike.any(0)]] = True
    return np.asarray(linked | linked.T)


def clumps_of(plan: Plan) -> Clumps:
    gaps = plan.gaps()
    overlapping = (gaps < _OVERLAP) & (plan.covered() > _LEAST_COVERED)
    members = components(overlapping & (np.abs(plan.turns()) < _NEAT_TURN) | _in_wide_fans(plan, overlapping))
    order, starts = np.concatenate(members), np.cumsum([0, *map(len, members[:-1])])
    centres = np.array([plan.centres[cards].mean() for cards in members])
    bends = np.array([(plan.axes[cards] ** 2).mean() for cards in members])
    return Clumps(
        members=members,
        centres=centres,
        bends=bends,
        spreads=np.array([np.abs(plan.centres[cards] - at).max() for cards, at in zip(members, centres, strict=True)]),
        gaps=np.minimum.reduceat(np.minimum.reduceat(gaps[np.ix_(order, order)], starts), starts, axis=1),
        turns=np.abs(np.angle(bends * bends.conj()[:, None])) / 2,
    )
