"""Finds the jokers in a photo by their learnt faces."""

from collections.abc import Iterator, Sequence
from itertools import compress, product

import numpy as np

from vision.arrays import Floats
from vision.decks.face_scan import scan
from vision.decks.faces import GRID, Face, Match, aligned, compare
from vision.decks.table_view import INDEX_AT, Lying, TableView, covers, in_sight, marks_of, middle, turned, within

_MOST_SCANNED = 24
_LEAST_COMPARED = 0.11
_LEAST_AGREEMENT, _LEAST_LIKENESS, _LEAST_INK = 0.85, 0.72, 3e-4
_LITTLE_INK = 1.5e-3
_AT_THE_INDEX = np.abs(GRID[:, 1:] - INDEX_AT).sum(1).argmin()
_IN_THE_CORNER = (np.abs(GRID[:, 1:] - (0.15, 0.17)) < 0.1).all(1)
_CORNER = GRID[_IN_THE_CORNER]
_ROUGHLY = 0.3
"""A corner whose grey is further out than this is not worth aligning."""
_TAKEN = 0.14, 0.14
_SAME_PLACE = 0.16
_BENEATH = np.array([(0.28, 0), (0.37, 0), (0, 0.32)])
"""How far a card usually sticks out from under the next, in a row or a column."""

Lead = tuple[Face, Floats]
"""A face, and a pose at which it may lie."""


def coincide(poses: Floats, other: Floats) -> Floats:
    """Takes one pose or many."""
    return np.asarray(np.linalg.norm(middle(poses - other), axis=-1) < _SAME_PLACE * np.linalg.norm(other[1]))


def _beneath(pose: Floats) -> Floats:
    return np.array([[pose[0] - step @ pose[1:], *pose[1:]] for step in _BENEATH])


def _ends(match: Match) -> list[Floats]:
    """A joker that lies open fits either way up, and either end may lie over the next card."""
    return [match.pose, turned(match.pose)] if match.compared[::-1][_AT_THE_INDEX] else [match.pose]


def _lying(match: Match) -> Lying:
    return Lying(match.pose, np.concatenate([marks_of(pose) for pose in _ends(match)]))


def _agrees(match: Match) -> bool:
    shown = match.compared.mean() >= _LEAST_COMPARED and match.compared[_AT_THE_INDEX]
    return bool(shown and match.agreement >= _LEAST_AGREEMENT - max(match.likeness - _LEAST_LIKENESS, 0))


def _is_proof(match: Match) -> bool:
    return match.likeness >= _LEAST_LIKENESS and match.ink >= _LEAST_INK


class FaceSearch:
    """`cards` are surely there. `unsure` may be jokers, or print on one."""

    def __init__(
        self, view: TableView, faces: Sequence[Face], cards: Sequence[Lying], unsure: Sequence[Lying] = ()
    ) -> None:
        self._view, self._faces, self._cards, self._unsure = view, faces, cards, unsure
        self.found: list[Match] = []
        self.possible: list[Match] = []
        """Places that agree with a face, where too little of its print shows to prove it."""

    def _shown(self, poses: Floats, trusting: bool) -> Floats:
        shown = in_sight(poses, GRID, [*self._cards, *map(_lying, self.found)])
        for other in self._unsure if trusting else ():
            shown &= in_sight(poses, GRID, [other]) | coincide(poses, other.pose)[:, None]
        return shown

    def _matches(self, leads: Sequence[Lead], trusting: bool) -> Iterator[Match]:
        shown = self._shown(poses := np.array([pose for _, pose in leads]), trusting)
        for face in self._faces:
            if (taken := shown[:, _AT_THE_INDEX] & [each is face for each, _ in leads]).any():
                moved = aligned(self._view, face, poses[taken], shown[taken])
                yield from filter(_agrees, compare(self._view, face, moved, self._shown(moved, trusting)))

    def _is_new(self, pose: Floats) -> bool:
        return not any(coincide(pose, each.pose) for each in self.found)

    def _follow(self, leads: list[Lead], most: int) -> None:
        """A joker under another shows its face only once the upper one is known, so those leads are tried again."""
        trying, trusting = leads, False
        while trying and len(self.found) < most:
            before = len(self.found)
            for match in sorted(self._matches(trying, trusting), key=lambda match: -match.likeness * match.agreement):
                if not _is_proof(match):
                    self.possible += [match] * (match.ink < _LITTLE_INK)
                elif len(self.found) < most and self._is_new(match.pose):
                    self.found.append(match)
            leads = [(face, pose) for face, pose in leads if self._is_new(pose)]
            uppers = [pose for each in self.found[before:] for pose in _ends(each)]
            beneath = [
                lead for pose in uppers for lead in product(self._faces, _beneath(pose)) if self._is_new(lead[1])
            ]
            if not uppers and not trusting:
                trusting, uppers = True, [each.pose for each in self._unsure]
            marks = np.reshape([marks_of(pose) for pose in uppers], (-1, 2))
            trying = beneath + [(face, pose) for face, pose in leads if covers(pose, marks).any()]

    def at(self, poses: Sequence[Floats], most: int) -> list[Match]:
        self._follow([(face, pose) for face in self._faces for pose in poses], most)
        return self.found

    def under_cards(self, most: int) -> list[Match]:
        """Where the next card down would lie in each row or column, unless a known one does."""
        known = np.array([way for card in self._cards for way in (card.pose, turned(card.pose))])
        marks = np.concatenate([card.marks for card in self._cards])
        poses = np.concatenate([_beneath(pose) for pose in known])
        taken = (np.abs(within(poses, marks) - INDEX_AT) < _TAKEN).all(2).any(1)
        greys = self._view.greys(_CORNER @ poses)
        likely = np.array([np.abs(greys - face.grey[_IN_THE_CORNER]).mean(1) for face in self._faces]) < _ROUGHLY
        self._follow([(self._faces[face], poses[pose]) for face, pose in np.argwhere(likely & ~taken).tolist()], most)
        return self.found

    def everywhere(self, most: int) -> list[Match]:
        if leads := scan(self._view, self._faces):
            free = self._shown(np.array([pose for _, pose in leads]), False)[:, _AT_THE_INDEX]
            self._follow(list(compress(leads, free))[:_MOST_SCANNED], most)
        return self.found
