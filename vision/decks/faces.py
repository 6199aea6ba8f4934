"""What a deck's jokers look like: faces cut from confirmed hands, which correct the joker model as templates."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Pixels, lengths, logit
from vision.decks.examples import SIDES, Example
from vision.decks.pixels import gaussian_weights, pixels_of, softened, to_png
from vision.reader import crops, face_crops
from vision.reader.detection import Detection, covers, cut_out, outlines_of, spines_of
from vision.reader.jokers import KnownCards, edges_of, read_faces
from vision.reader.search import IndexSearch

_FACE, _HALF = SIDES["face"], crops.SIDE // 2
_PAPER = 232
"""The level at which paper is stored."""
_TO_EDGE = face_crops.transforms(np.array([(0, 0), (0, 1)])) - [(0, 0, 0.5)]
_X, _Y = _TO_EDGE @ [np.arange(_HALF) * 2 + 1, np.arange(_HALF) * 2 + 1, np.ones(_HALF)] / [[face_crops.WIDTH], [1]]
"""Where the columns and rows of a halved crop lie on its card, from 0 to 1."""
_PARTS = (0.27, 0.95, 1, 2), (0.94, 0.27, 2, 1), (0.94, 0.95, 2, 2)
"""How far across and down a card shows, in a row, in a column and on top; and the steps between the pixels compared."""
_SHIFTS = np.mgrid[-3:4, -3:4].reshape(2, -1).T
_IN_SIGHT, _LEAST_DETAIL, _LEAST_SHOWN, _MOST_TEMPLATES = 60, 0.035, 0.12, 12
_ROUGH, _ROUGH_ODDS = 0.45, -2.2
"""A rough likeness is worth a second reading, once the model has put the card straight, and no more."""
_CLOSE, _KNOWN, _ODDS_PER_LIKENESS, _FIRMEST_REFUSAL = 0.68, 0.76, 70, -8
_AIM = 0.1
"""How far, in card lengths, a finger lands from where it was meant to."""


class _Template(NamedTuple):
    pixels: Floats
    """Of a halved crop, by number: a grid for each of the shifts."""
    contrast: Floats
    detail: Floats
    """The same without margins and frames, which any card has."""


def _contrast(colours: Floats) -> Floats:
    """Of a grid in the last two axes. The light's strength and tint drop out."""
    return np.asarray(colours / (colours.mean((-2, -1), keepdims=True) + 8))


def _templates(rgba: Pixels) -> Iterator[_Template]:
    """Each part of the face that was in sight, and is not blank. The rim is left out, since the cloth changes."""
    down, across = (gaussian_weights(places * _FACE - 0.5, _FACE, 2) for places in (_Y.clip(0, 1), _X.clip(0, 1)))
    pooled = down @ rgba.transpose(2, 0, 1).astype(np.float32) @ across.T
    for right, bottom, step_across, step_down in _PARTS:
        y = np.flatnonzero((_Y > 0.05) & (bottom > _Y))[::step_down, None]
        x = np.flatnonzero((_X > 0.06) & (right > _X))[::step_across]
        contrast = _contrast(pooled[:3, y, x] / (pooled[3, y, x] + 1e-3) * 255)
        detail = contrast - contrast.mean(1, keepdims=True)
        detail -= detail.mean(2, keepdims=True)
        if pooled[3, y, x].min() > _IN_SIGHT and detail.std() > _LEAST_DETAIL:
            pixels = y * _HALF + x + (_SHIFTS @ (1, _HALF))[:, None, None]
            yield _Template(pixels.clip(0, _HALF**2 - 1), contrast, detail)


class LearntFaces:
    def __init__(self, examples: Sequence[Example]) -> None:
        newest_first = pixels_of(examples, "face")[::-1]
        ends = (each for end in (newest_first, newest_first[:, ::-1, ::-1]) for each in end)
        self.templates = [template for rgba in ends for template in _templates(rgba)][:_MOST_TEMPLATES]

    def revise(self, output: Floats, pixels: Pixels) -> Floats:
        """See `Adapter.revise`."""
        if not self.templates:
            return output
        planes = pixels[..., :3].transpose(0, 3, 1, 2).astype(np.float32)
        planes = planes[..., ::2, :] + planes[..., 1::2, :]
        planes = softened((planes[..., ::2] + planes[..., 1::2]) / 4).reshape(len(pixels), 3, -1)
        likeness = np.zeros((len(pixels), len(_SHIFTS)))
        for places, contrast, detail in self.templates:
            seen = _contrast(planes[..., places])
            shared = 2 * np.einsum("icsyx,cyx->is", seen, detail).clip(1e-6)
            seen -= contrast[:, None]
            likeness = np.maximum(likeness, shared / (shared + np.einsum("icsyx,icsyx->is", seen, seen)))
        best, own, revised = likeness.max(1), output[:, face_crops.JOKER], output.copy()
        odds = np.maximum(own, _FIRMEST_REFUSAL) + _ODDS_PER_LIKENESS * (best.clip(_CLOSE, 0.88) - _CLOSE)
        revised[:, face_crops.JOKER] = np.where(best > _ROUGH, np.maximum(odds, _ROUGH_ODDS), own)
        shifts = _SHIFTS[likeness.argmax(1)] * 2 @ _TO_EDGE[:, :2].T / face_crops.CORNER_UNIT
        placed = (best > _CLOSE) & (own < 0)
        revised[placed, face_crops.CORNERS] = np.tile(shifts[placed], 3)
        return np.column_stack([revised, best > _KNOWN])


async def face_near(search: IndexSearch, known: KnownCards, point: Floats) -> Detection | None:
    """The likeliest face with its corner about here: where a search would try, or lying as the nearest card does."""
    down = min(known.cards, key=lambda card: np.linalg.norm(card.outline.mean(0) - point)).along * 0.125
    edges = known.edges_at(np.array([(point - down, point + down), (point + down, point - down)]))
    edges = np.concatenate([edges, known.edges_to_try(search, known.cards)])
    edges = edges[np.linalg.norm(edges[:, 0] - point, axis=1) < 0.6 * lengths(edges)]
    faces = await read_faces(search.reader, edges_of(await read_faces(search.reader, edges)))
    misses = np.linalg.norm(spines_of(faces).mean(1) - point, axis=1) / lengths(edges)
    scores = logit([face.real for face in faces]) - misses / _AIM - known.costs(edges_of(faces))
    possible = covers(outlines_of(faces), point[None], 0.1)[:, 0] & ~known.rule_out(edges_of(faces))
    return faces[np.where(possible, scores, -np.inf).argmax()] if possible.any() else None


async def face_picture(search: IndexSearch, face: Detection, others: Sequence[Detection]) -> bytes | None:
    """What the other cards hide is transparent. None for a sliver, or for the cloth under a finger that missed."""
    nearest = min(others, key=lambda card: np.linalg.norm(card.outline.mean(0) - face.centre))
    pixels, neighbour = await cut_out(search.reader.picture, outlines_of([face, nearest]), _FACE)
    grid = (np.stack(np.meshgrid(np.arange(_FACE), np.arange(_FACE)), -1).reshape(-1, 2) + 0.5) / _FACE
    points = face.outline[0] + grid @ (face.outline[1::2] - face.outline[0])
    above = [card for card in others if covers(face.outline, spines_of(card.indices or [card]).mean(1)).any()]
    shown = ~covers(outlines_of(above), points, 0.035).any(0) & (
        (points >= 0) & (points < search.reader.picture.size)
    ).all(1)
    paper, usual = (np.sort(each.min(2), None)[_FACE**2 * 97 // 100] + 1 for each in (pixels, neighbour))
    if shown.mean() < _LEAST_SHOWN or paper < 0.6 * usual:
        return None
    return to_png(np.clip(pixels * _PAPER / paper, 0, 255).astype(np.uint8), shown.reshape(_FACE, _FACE))
