"""Turns a labelled photo into examples."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Pixels, logit, median, sigmoid
from vision.classes import CARDS, JOKER
from vision.decks.adapter import LearntDeck
from vision.decks.descriptors import RANK, ink_planes, square_frames
from vision.decks.examples import NO_CARD, SIDES, Example, Labelled
from vision.decks.faces import face_near, face_picture
from vision.decks.matching import Opinion, by_name, by_place
from vision.decks.pixels import to_png
from vision.labels import Place
from vision.options import ReadOptions
from vision.reader import crops
from vision.reader.detection import Detection, covers, outlines_of, spines_of
from vision.reader.jokers import KnownCards
from vision.reader.pipeline import detect_cards
from vision.reader.read import IndexReader
from vision.reader.runtime.protocols import Picture, Runtime
from vision.reader.search import IndexSearch
from vision.reader.tuning import FOREIGN_KINSHIP, SURE

_PERHAPS_FOREIGN = 0.3
_AT_A_CORNER = 0.3
"""How near a joker's corner, in its widths, print may be the joker's own mark."""
_SIZE_RANGE = 1.45
"""An index further than this from the usual size is a little card in a joker's picture."""
_LEAST_PLACED = 0.5
"""With a smaller share of the places on cards of their suit, the labels are taken to be another photo's."""


_Missed = tuple[str, Floats]
"""A listed card that was not found, and the point given for it."""


class Extracted(NamedTuple):
    examples: list[Example]
    unmatched: Counter[str]
    """The listed cards that nothing was learnt from."""


async def _upright(picture: Picture, indices: Sequence[Detection]) -> Pixels:
    spines, side = spines_of(indices), SIDES["index"]
    frames = square_frames(spines[:, 1] - spines[:, 0], np.reshape([index.across for index in indices], (-1, 2)))
    return await picture.crops(crops.transforms(spines.mean(1), frames, side), side)


def _opinion(index: Detection, kinship: float = 0) -> Opinion:
    familiar = sigmoid(-logit(index.foreign) - kinship)
    return Opinion(
        CARDS[index.names.argmax()], bool(index.real * index.sureness * familiar >= SURE) and not index.guessed
    )


async def _aided(search: IndexSearch, indices: Sequence[Detection], learnt: LearntDeck | None) -> list[Opinion]:
    """As the page would show them."""
    if learnt:
        again = await replace(search.reader, adapter=learnt).read_at(indices)
        indices = [first if first.guessed else second for first, second in zip(indices, again, strict=True)]
    kinship = FOREIGN_KINSHIP * any(index.foreign > SURE for index in indices)
    return [_opinion(index, kinship) for index in indices]


def _passed_over(search: IndexSearch, point: Floats, usual: float) -> Detection | None:
    """A candidate at this point that the models turned down."""
    for found in search.candidates["output"]:
        if math.dist(found.centre, point) < usual / 2 and abs(math.log(found.length / usual + 1e-9)) < 0.25:
            return replace(found, across=crops.frame(found.spine, search.reader.mirrored)[0])
    return None


def _is_jokers_own(card: Detection, faces: Sequence[Detection]) -> bool:
    return any(
        np.linalg.norm(face.outline - card.centre, axis=1).min() < _AT_A_CORNER * math.dist(*face.outline[:2])
        for face in faces
    )


def _paired(places: Sequence[Place], points: Floats, cards: Sequence[Detection]) -> dict[int, int]:
    """As `by_place`. A finger may land anywhere on its card, and on a little card in a joker's picture."""
    usual = median(card.length for card in cards)
    little = [not card.is_joker and abs(math.log(card.length / usual)) > math.log(_SIZE_RANGE) for card in cards]
    pairs = {n: at for n, at in by_place(list(points), cards).items() if places[n].card != JOKER or not little[at]}
    covering = covers(outlines_of(cards), points)
    for listed in (n for n, place in enumerate(places) if n not in pairs and place.card != JOKER):
        if len(under := [at for at in np.flatnonzero(covering[:, listed]).tolist() if at not in pairs.values()]) == 1:
            pairs[listed] = under[0]
    return pairs


def _could_be(name: str, card: Detection) -> bool:
    return JOKER in (name, seen := CARDS[card.names.argmax()]) or name[-1] == seen[-1]


async def _missed_indices(search: IndexSearch, missed: Sequence[_Missed], usual: float) -> list[Example]:
    indices = [
        (card, index) for card, point in missed if card != JOKER and (index := _passed_over(search, point, usual))
    ]
    pictures = await _upright(search.reader.picture, [index for _, index in indices])
    return [
        Example("index", card, NO_CARD, False, True, to_png(each))
        for (card, _), each in zip(indices, pictures, strict=True)
    ]


async def _faces(
    search: IndexSearch, jokers: Sequence[tuple[Floats, Opinion]], others: Sequence[Detection]
) -> dict[Detection, Example]:
    """For jokers at about these points, with what the models made of each."""
    known = KnownCards(others, search.reader.mirrored)
    faces = {face: seen for point, seen in jokers if known.cards and (face := await face_near(search, known, point))}
    pictures = {face: await face_picture(search, face, [*others, *(faces.keys() - {face})]) for face in faces}
    return {face: Example("face", JOKER, *faces[face], True, png) for face, png in pictures.items() if png}


async def extract_examples(
    runtime: Runtime, picture: Picture, labelled: Labelled, learnt: LearntDeck | None = None
) -> Extracted:
    """The photo is read by the models alone, to see where they need help. `learnt` only says what the player saw."""
    count, places, search = labelled.cards.total(), labelled.places, IndexSearch(IndexReader(runtime, picture))
    cards = await detect_cards(search, ReadOptions(count if labelled.complete else None, piles=labelled.piles))
    points = np.reshape([(place.x, place.y) for place in places], (-1, 2)) * picture.size
    pairs = _paired(places, points, cards) if cards else {}
    borne_out = sum(_could_be(places[listed].card, cards[found]) for listed, found in pairs.items())
    if not cards or borne_out < _LEAST_PLACED * len(places):
        return Extracted([], labelled.cards)
    leads = [card.indices[0] for card in cards]
    pictures, seen, aided = (
        await _upright(picture, leads),
        list(map(_opinion, leads)),
        await _aided(search, leads, learnt),
    )
    names = {found: places[listed].card for listed, found in pairs.items()}
    if unplaced := labelled.cards - Counter(place.card for place in places):
        free = {n: opinion for n, opinion in enumerate(aided) if n not in names and cards[n].counted}
        names |= by_name(unplaced, free, RANK.describe_upright(ink_planes(pictures)))
    checked = {found for listed, found in pairs.items() if places[listed].checked}
    if not labelled.says_checked:
        checked = {n for n, name in names.items() if name != seen[n].card}
    # The page asks only about doubts that move money. Learning the others would turn a guess into a certainty.
    vouched = [n for n in names if n in checked or aided[n].sure or not labelled.says_checked]

    def example(n: int, name: str) -> Example:
        return Example("index", name, *seen[n], n in checked or name == NO_CARD, to_png(pictures[n]))

    missed = [(place.card, points[n]) for n, place in enumerate(places) if n not in pairs]
    spare = [n for n, card in enumerate(cards) if card.counted and n not in names]
    jokers = [(point, Opinion(NO_CARD, False)) for card, point in missed if card == JOKER]
    # A joker that was plainly read needs no face. Nor does a sure card that is called one: that may be a slip.
    troubled = (n for n in vouched if names[n] == JOKER and (not seen[n].sure or (seen[n].card == JOKER and spare)))
    jokers += [(leads[n].centre - leads[n].across * (leads[n].right > 0.5), seen[n]) for n in troubled]
    faces = await _faces(search, jokers, [cards[n] for n, name in names.items() if name != JOKER])
    added = [*await _missed_indices(search, missed, median(card.length for card in cards)), *faces.values()]
    # A joker that the models inferred from its face has no mark to learn, only bare paper.
    examples = [example(n, names[n]) for n in vouched if not leads[n].guessed] + added
    if labelled.complete and len(names) + len(missed) == count:
        # A foreign letter that the player removed is more likely a real card than print.
        false = (n for n in spare if not leads[n].guessed and leads[n].foreign < _PERHAPS_FOREIGN)
        examples += [example(n, NO_CARD) for n in false if not _is_jokers_own(cards[n], list(faces))]
    recovered = [each.card for each in added if each.seen == NO_CARD]
    return Extracted(examples, labelled.cards - Counter([*names.values(), *recovered]))
