"""Indices placed by arithmetic, with no model involved."""

import numpy as np

from vision.classes import CARDS
from vision.options import ReadOptions
from vision.reader.assemble.assignment import assemble
from vision.reader.detection import Detection
from vision.reader.naming import named
from vision.reader.warnings import count_warnings
from vision.training.scenes.camera import move

SPINE, ACROSS, ALONG = 50, 140, 190
CORNERS = {"TL": (-1, -1), "TR": (1, -1), "BL": (-1, 1), "BR": (1, 1)}
ALL = "TL TR BL BR"


def beliefs(**shares):
    names = np.full(len(CARDS), 1e-9)
    for card, share in shares.items():
        names[CARDS.index(card)] = share
    return names / names.sum()


def card(name, corners, x=0, y=0, turn=0):
    """The indices that show on a card whose middle is at x, y."""
    place, indices = move(x, y, turn), []
    for side, end in map(CORNERS.get, corners.split()):
        centre = (place @ (side * ACROSS / 2, end * ALONG / 2, 1))[:2]
        rightward, down = place[:2, :2].T * -end
        spine = np.array([centre - down * SPINE / 2, centre + down * SPINE / 2])
        right = 0.99 if side != end else 0.01
        indices.append(Detection(spine, beliefs(**{name: 1}), 0.9999, 0.9999, right, rightward * ACROSS, down * ALONG))
    return indices


def counted(indices, expect=None, sizes=()):
    return [each for each in assemble(indices, expect, sizes) if each.counted]


def read(indices, expect=None, sizes=(), packs=3):
    """Places are given in pixels."""
    return named(counted(indices, expect, sizes), packs, (1, 1))


def warnings(indices, expect=None, sizes=(), packs=3):
    cards, options = counted(indices, expect, sizes), ReadOptions(expect, sizes, packs=packs)
    return [(each.code, *each.values.values()) for each in count_warnings(cards, named(cards, packs, (1, 1)), options)]


def names(indices, expect=None, **options):
    return sorted(str(each.card) for each in read(indices, expect, **options))


def doubts(cards):
    return sorted((str(each.card), each.doubtful) for each in cards)
