"""Holds what the corners say against the rest of each card, where that shows. Where the two disagree, it doubts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from vision.arrays import Floats, as_complex
from vision.classes import CLASS_CARDS
from vision.reader import tuning
from vision.reader.detection import Detection, covers, cut_out, outlines_of, spines_of
from vision.reader.runtime.protocols import Picture

_SIDE = 32
_COURTS = np.array([card.rank in ("J", "Q", "K") for card in CLASS_CARDS])
_NUMBERS = np.array([card.rank.isdigit() for card in CLASS_CARDS])


def _is_open(card: Detection) -> bool:
    """Whether two opposite corners show."""
    sides = {(bool(index.along @ card.along > 0), index.right > 0.5) for index in card.indices}
    return card.counted and any((not end, right) in sides for end, right in sides)


def _colourfulness(faces: Floats) -> Floats:
    """How much print in a second ink both halves of each face have. Shadows and thumbs have too few edges to count.

    One ink all over is neither pips nor a coloured picture, and gives NaN.
    """
    halves = np.stack([faces[:, 5:16, 8:24], faces[:, 16:27, 8:24]], 1)
    steps = np.concatenate([np.diff(halves, axis=axis).reshape(len(faces), 2, -1, 3) for axis in (2, 3)], 2)
    colours = np.sqrt(np.abs(np.linalg.eigvalsh(steps.swapaxes(2, 3) @ steps / steps.shape[2])[..., 1])).min(1)
    inked = (halves.min(4) < tuning.SHADED_PAPER).mean((1, 2, 3)) > tuning.MOST_INK_IN_PIPS
    return np.where(inked & (colours < tuning.PLAIN_COLOUR), np.nan, colours)


def _shifted(card: Detection, names: Floats, share: float) -> Detection:
    """With this share of the belief given to these names."""
    return replace(card, names=card.names * (1 - share) + card.names * names * share / (card.names @ names))


def _by_pictures(cards: Sequence[Detection], colours: dict[Detection, float]) -> list[Detection]:
    """A court picture is no nine. But some packs put a picture on every card, and some print courts in one ink."""

    def ranks(names: Floats, least: float, most: float) -> set[int]:
        return {int(c.names.argmax()) // 4 for c in colours if names[c.names.argmax()] and least <= colours[c] < most}

    plain, pictured = ranks(_NUMBERS, 0, tuning.PLAIN_COLOUR), ranks(_NUMBERS, tuning.PICTURE_COLOUR, np.inf)
    if len(pictured) > max(len(plain), 1):
        return list(cards)
    coloured, judged = ranks(_COURTS, tuning.PICTURE_COLOUR, np.inf), []
    for card in cards:
        name, colour = int(card.names.argmax()), colours.get(card, np.nan)
        if name // 4 in pictured and not colour < tuning.PLAIN_COLOUR:  # a covered one has the same print
            card = _shifted(
                card, _COURTS, tuning.OVERRULED if plain and colour >= tuning.PICTURE_COLOUR else tuning.DISPUTED
            )
        elif _COURTS[name] and coloured and colour < tuning.PLAIN_COLOUR:
            card = _shifted(card, _NUMBERS, tuning.DISPUTED)
        judged.append(card)
    return judged


def _is_back(face: Floats) -> bool:
    """Inked all over, and the same from both ends."""
    cells = face[4:28, 4:28].reshape(6, 4, 6, 4, 3).mean((1, 3))
    inked = (cells.min(2) < tuning.BARE_PAPER).mean() > 0.85
    return bool(inked and np.abs(cells - cells[::-1, ::-1]).mean() < tuning.BACK_SYMMETRY)


def _without_the_rest(card: Detection, face: Floats, size: tuple[int, int]) -> Detection:
    """For a joker that was only guessed, or a lone index whose other corner no card hides."""
    if card.guessed:
        return replace(card, counted=False, whole=card.whole * tuning.DISPUTED) if _is_back(face) else card
    corner = face[1:10, 25:31] if card.right > 0.5 else face[1:10, 1:7]
    on_paper = np.sort(corner.min(2), None)[-corner[..., 0].size // 4] > tuning.SHADED_PAPER
    far = 2 * card.outline.mean(0) - card.centre
    if on_paper and not ((far > card.length) & (far < np.subtract(size, card.length))).all():
        return card
    return replace(card, counted=bool(on_paper), whole=card.whole * (1 - tuning.DISPUTED))


def _in_full_view(cards: Sequence[Detection]) -> Floats:
    """For each: whether every other card that reaches its middle is seen to lie beneath it, and none on top."""
    outlines, others = outlines_of(cards), ~np.eye(len(cards), dtype=bool)
    marks = spines_of([index for card in cards for index in card.indices]).mean(1)
    starts = np.cumsum([0, *(len(card.indices) for card in cards[:-1])])
    beneath = np.logical_or.reduceat(covers(outlines, marks), starts, axis=1)
    hiding = covers(outlines, outlines.mean(1), 0.1) & ~beneath | beneath.T
    return np.asarray(~(hiding & others).any(0) & np.array([_is_open(card) for card in cards]))


async def witnessed(picture: Picture, cards: list[Detection], backs: bool = True) -> list[Detection]:
    """`backs` is whether they may lie among the cards. On a table they lie in the middle, which is in no hand."""
    counted = [card for card in cards if card.counted]
    if not counted or not (opened := list(compress(counted, _in_full_view(counted)))):
        return cards
    apart = covers(outlines_of(counted), outlines_of(counted).mean(1), 0.6).sum(0) == 1
    lone = apart & np.array([len(card.indices) == 1 and not card.is_joker for card in counted])
    suspects = list(compress(counted, lone | [card.guessed and backs for card in counted]))
    faces = await cut_out(picture, outlines_of(opened + suspects), _SIDE)
    papers = np.sort(faces[: len(opened)].reshape(len(opened), -1, 3), 1)[:, _SIDE**2 * 9 // 10] + 1
    middles = as_complex(outlines_of(opened + suspects)).mean(1)
    faces /= papers[np.abs(middles[:, None] - middles[: len(opened)]).argmin(1), None, None]
    judged = {
        card: _without_the_rest(card, face, picture.size)
        for card, face in zip(suspects, faces[len(opened) :], strict=True)
    }
    colours = dict(zip(opened, _colourfulness(faces[: len(opened)]).tolist(), strict=True))
    return _by_pictures([judged.get(card, card) for card in cards], colours)


def _face_between(first: Detection, second: Detection) -> Floats | None:
    """The card's two spans, if these are its top left index and its bottom right one."""
    down, other = as_complex([np.diff(index.spine, axis=0)[0] for index in (first, second)])
    if first.names.argmax() != second.names.argmax() or abs(np.angle(-down / other)) > 3 * tuning.TURN_SPREAD:
        return None
    axes = np.array([first.across - second.across, first.along - second.along])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    spans = np.linalg.solve(axes.T + np.eye(2) * 1e-6, second.centre - first.centre)
    width, length = spans + 2 * first.length * np.array(tuning.INDEX_MARGINS)
    return axes * spans[:, None] if spans.min() > 0 and 0.55 < width / length < 0.85 else None


async def proportions_on_one_face(picture: Picture, cards: Sequence[Detection]) -> Floats | None:
    """Two corners on one white face are one card, however far out the reader's guess at its size was.

    Gives how many times wider and longer the cards are than it guessed, where no card has shown that by itself.
    """
    lone = [
        card for card in cards if card.counted and len(card.indices) == 1 and card.right < 0.5 and not card.is_joker
    ]
    for first, second in () if any(map(_is_open, cards)) else combinations(lone, 2):
        if (spans := _face_between(first, second)) is not None:
            corners = first.centre + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) @ spans
            [face] = await cut_out(picture, corners[None], _SIDE)
            # The corners that hold no index are bare. On two cards that lie askew, one would be off the paper.
            bare = face[[0, -1], [-1, 0]].min(1) > tuning.BARE_PAPER * face.min(2).max()
            if bare.all():
                return np.asarray(np.linalg.norm(spans, axis=1) / np.linalg.norm([first.across, first.along], axis=1))
    return None
