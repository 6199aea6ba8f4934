"""Finds the jokers in a photo by their learnt faces."""

from collections.abc import Iterator, Sequence

import numpy as np

from vision.arrays import Floats
from vision.learning.face_scan import scan
from vision.learning.faces import GRID, Face, Match, aligned, compare
from vision.learning.table_view import INDEX_AT, Lying, TableView, in_sight, marks_of, middle

_MOST_SCANNED = 24
_LEAST_COMPARED = 0.11
_LEAST_AGREEMENT, _LEAST_LIKENESS, _LEAST_INK = 0.85, 0.72, 3e-4
_AT_THE_INDEX = np.abs(GRID[:, 1:] - INDEX_AT).sum(1).argmin()
_SAME_PLACE = 0.16
_BENEATH = np.array([(0.26, 0), (0.33, 0), (0.4, 0), (0, 0.32)])
"""How far a card usually sticks out from under the next, in a row or a column."""

Lead = tuple[Face, Floats]
"""A face, and a pose at which it may lie."""


def coincide(pose: Floats, other: Floats) -> bool:
    return bool(np.linalg.norm(middle(pose) - middle(other)) < _SAME_PLACE * np.linalg.norm(pose[1]))


def _is_match(match: Match) -> bool:
    shown = match.compared.mean() >= _LEAST_COMPARED and match.compared[_AT_THE_INDEX]
    return bool(
        shown and match.agreement >= _LEAST_AGREEMENT and match.likeness >= _LEAST_LIKENESS and match.ink >= _LEAST_INK
    )


class FaceSearch:
    """`cards` are surely there, and no jokers. `unsure` may be jokers, or print on one."""

    def __init__(
        self, view: TableView, faces: Sequence[Face], cards: Sequence[Lying], unsure: Sequence[Lying] = ()
    ) -> None:
        self._view, self._faces, self._cards, self._unsure = view, faces, cards, unsure
        self.found: list[Match] = []

    def _shown(self, poses: Floats, trusting: bool) -> Floats:
        known = [*self._cards, *(Lying(each.pose, marks_of(each.pose)) for each in self.found)]
        return np.array(
            [
                in_sight(
                    pose,
                    GRID @ pose,
                    known + [each for each in self._unsure if trusting and not coincide(pose, each.pose)],
                )
                for pose in poses
            ]
        )

    def _matches(self, leads: Sequence[Lead], trusting: bool) -> Iterator[Match]:
        for face in self._faces:
            poses = np.array([pose for each, pose in leads if each is face])
            if len(poses) and (open_ := (shown := self._shown(poses, trusting))[:, _AT_THE_INDEX]).any():
                poses = aligned(self._view, face, poses[open_], shown[open_])
                yield from filter(_is_match, compare(self._view, face, poses, self._shown(poses, trusting)))

    def _is_new(self, pose: Floats) -> bool:
        return not any(coincide(pose, each.pose) for each in self.found)

    def _follow(self, leads: list[Lead], most: int) -> None:
        """A joker under another shows its face only once the upper one is known, so the leads are tried again."""
        trusting = False
        while leads and len(self.found) < most:
            before = len(self.found)
            for match in sorted(self._matches(leads, trusting), key=lambda match: -match.likeness * match.agreement):
                if len(self.found) < most and self._is_new(match.pose):
                    self.found.append(match)
            leads += [lead for each in self.found[before:] for lead in self._beneath(each.pose)]
            leads = [(face, pose) for face, pose in leads if self._is_new(pose)]
            if len(self.found) == before:
                if trusting or not self._unsure:
                    return
                trusting = True

    def _beneath(self, pose: Floats) -> list[Lead]:
        return [(face, np.array([pose[0] - step @ pose[1:], *pose[1:]])) for face in self._faces for step in _BENEATH]

    def at(self, poses: Sequence[Floats], most: int) -> list[Match]:
        self._follow([(face, pose) for face in self._faces for pose in poses], most)
        return self.found

    def everywhere(self, most: int) -> list[Match]:
        leads = [lead for lead in scan(self._view, self._faces) if self._shown(lead[1][None], False)[0, _AT_THE_INDEX]]
        self._follow(leads[:_MOST_SCANNED], most)
        return self.found
