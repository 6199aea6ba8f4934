"""Scans a whole photo, coarsely, for places that look like part of a face."""

from collections.abc import Iterator, Sequence

import numpy as np

from vision.arrays import Floats
from vision.decks.faces import COLUMNS, ROWS, Face
from vision.decks.pixels import gaussian_weights, sampled, softened
from vision.decks.table_view import CARD_PIXELS, TableView

_WIDTH, _LENGTH = 19, 28
"""A card's size in the scan."""
_PARTS = np.s_[1:27, 1:7], np.s_[1:9, 1:18], np.s_[1:27, 1:18]
"""What shows of a card in a row, in a column, and on top."""
_TURN = 0.17
_LEAST_LIKENESS = 0.4
_PEAKS_OF_A_TURN = 5
_GRAIN = 0.03


def _turns(view: TableView) -> list[float]:
    """Those of the other cards, and a little either way. Half turns are not told apart."""
    steps = round(np.pi / _TURN)
    turns = np.arctan2(view.poses[:, 2, 1], view.poses[:, 2, 0])
    usual = np.angle(np.exp(2j * turns).sum()) / 2
    taken = {(round((turn - usual) / _TURN) + beside) % steps for turn in turns.tolist() for beside in (-1, 0, 1)}
    return [usual + step * np.pi / steps for step in sorted(taken)]


def _templates(face: Face) -> Iterator[tuple[tuple[slice, slice], Floats]]:
    """Each part of the face that is known and not blank, less its mean, on an otherwise empty card."""
    rows, columns = (
        gaussian_weights((np.arange(n) + 0.5) * of / n - 0.5, of, 0.7) for n, of in ((_LENGTH, ROWS), (_WIDTH, COLUMNS))
    )
    grey, known = (rows @ each.reshape(ROWS, COLUMNS) @ columns.T for each in (face.grey, face.known))
    for part in _PARTS:
        inside = np.zeros(grey.shape, bool)
        inside[part] = known[part] > 0.4
        if inside[part].mean() > 0.6 and grey[inside].std() > _GRAIN:
            yield part, np.where(inside, grey - grey[inside].mean(), 0).astype(np.float32)


def _spreads(sums: Floats, part: tuple[slice, slice]) -> Floats:
    """The summed squares about their mean, of this part of a card laid at each pixel, from the summed-area tables."""
    (top, bottom), (left, right) = ((each.start, each.stop) for each in part)
    height, width = sums.shape[1] - _LENGTH, sums.shape[2] - _WIDTH
    sums = sums[:, bottom - 1 :][:, :height] - sums[:, top - 1 :][:, :height]
    plain, squares = sums[..., right - 1 :][..., :width] - sums[..., left - 1 :][..., :width]
    area = (bottom - top) * (right - left)
    return np.asarray(squares - plain**2 / area + area * _GRAIN**2, np.float32)


def scan(view: TableView, faces: Sequence[Face]) -> list[tuple[Face, Floats]]:
    """Faces and their poses, the likeliest first."""
    templates = [(face, part, template) for face in faces for part, template in _templates(face)]
    grey, found = softened(view.grey) - np.float32(0.6), []  # small sums keep their precision
    card = view.poses[:, 1:]
    width, length = np.linalg.norm(card, axis=2).mean(0)
    extent = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * grey.shape[:0:-1] / view.zoom
    for turn in _turns(view) if templates else ():
        unit = view.pose_at(extent[0], np.array([np.cos(turn), np.sin(turn)]))[1:]
        axes = unit / np.linalg.norm(unit, axis=1, keepdims=True) * [[width / _WIDTH], [length / _LENGTH]]
        reach = extent @ np.linalg.inv(axes)
        shape = tuple(int(side) for side in (np.maximum(np.ptp(reach, axis=0), CARD_PIXELS) // 16 * 16 + 16)[::-1])
        points = (np.stack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])), -1) + reach.min(0)) @ axes
        upright = sampled(grey, 0, *np.moveaxis(points * view.zoom - 0.5, -1, 0))
        # Transforming the few columns of a template first is much quicker than padding it.
        spectra = [np.fft.fft(np.fft.rfft(template, shape[1]), shape[0], 0).conj() for _, _, template in templates]
        for way in (1, -1):
            image = upright[::way, ::way]
            sums = np.stack([image, image * image]).cumsum(1).cumsum(2)
            spectrum, spreads = np.fft.rfft2(image), {str(part): _spreads(sums, part) for part in _PARTS}
            likeness = np.array(
                [
                    2
                    * np.fft.irfft2(spectrum * each, shape)[:-_LENGTH, :-_WIDTH]
                    / (spreads[str(part)] + (template**2).sum())
                    for each, (_, part, template) in zip(spectra, templates, strict=True)
                ]
            )
            best = likeness.max(0)
            for _ in range(_PEAKS_OF_A_TURN):
                y, x = np.unravel_index(best.argmax(), best.shape)
                if best[y, x] > _LEAST_LIKENESS:
                    centre = points[::way, ::way][y, x] + np.array([3.5, _LENGTH / 2 - 0.5]) @ axes * way
                    pose = view.pose_at(centre, axes[1] * way)
                    pose[0] -= np.array([4 / _WIDTH, 0.5]) @ pose[1:]
                    found.append((best[y, x], templates[likeness[:, y, x].argmax()][0], pose))
                best[max(y - 6, 0) : y + 7, max(x - 3, 0) : x + 4] = 0
    return [(face, pose) for _, face, pose in sorted(found, key=lambda each: -each[0])]
