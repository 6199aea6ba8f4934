"""Turns a labelled photo into examples."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vision.arrays import Floats, Pixels, lengths, logit, median, sigmoid
from vision.classes import CARDS, JOKER
from vision.decks.adapter import LearntDeck
from vision.decks.descriptors import RANK, SPINE_PIXELS, ink_planes, square_frames
from vision.decks.examples import NO_CARD, SIDES, Example, Labelled
from vision.decks.face_cutting import Pointed, cut_faces
from vision.decks.matching import Guess, by_name, by_place
from vision.decks.pixels import to_png
from vision.decks.table_view import covers, of_usual_size, pose_of
from vision.labels import Place
from vision.options import ReadOptions
from vision.reader import crops
from vision.reader.detection import Detection, spines_of
from vision.reader.pipeline import detect_cards
from vision.reader.read import IndexReader
from vision.reader.runtime.protocols import Picture, Runtime
from vision.reader.search import IndexSearch
from vision.reader.tuning import FOREIGN_KINSHIP, SURE

_PERHAPS_FOREIGN = 0.3
_BATCH = 64
_AT_A_CORNER = 0.3
"""How near a joker's corner, in its widths, print may be the joker's own mark."""
_LEAST_PLACED = 0.5
"""With a smaller share of the places on cards, the labels are taken to be another photo's."""


@dataclass
class Study:
    examples: list[Example] = field(default_factory=list)
    unmatched: Counter[str] = field(default_factory=Counter)
    """The listed cards that nothing was learnt from."""


async def _upright(picture: Picture, indices: Sequence[Detection]) -> Pixels:
    spines, side = spines_of(indices), SIDES["index"]
    frames = square_frames(spines[:, 1] - spines[:, 0], np.array([index.across for index in indices]))
    axes = frames.swapaxes(1, 2) / SPINE_PIXELS
    transforms = np.concatenate([axes, (spines.mean(1) + 0.5 - axes.sum(2) * side / 2)[..., None]], 2)
    return np.concatenate(
        [await picture.crops(transforms[at : at + _BATCH], side) for at in range(0, len(axes), _BATCH)]
    )


def _guess(index: Detection, kinship: float = 0) -> Guess:
    familiar = sigmoid(-logit(index.foreign) - kinship)
    return Guess(
        CARDS[index.names.argmax()], bool(index.real * index.sureness * familiar >= SURE) and not index.guessed
    )


async def _aided(search: IndexSearch, indices: Sequence[Detection], learnt: LearntDeck | None) -> list[Guess]:
    """As the page would show them."""
    if learnt:
        again = await replace(search.reader, adapter=learnt).read_at(indices)
        indices = [first if first.guessed else second for first, second in zip(indices, again, strict=True)]
    kinship = FOREIGN_KINSHIP * any(index.foreign > SURE for index in indices)
    return [_guess(index, kinship) for index in indices]


async def _passed_over(search: IndexSearch, point: Floats, usual: float) -> Detection | None:
    """A candidate at this point that the models turned down."""
    for found in search.candidates["output"]:
        if math.dist(found.centre, point) < usual / 2 and abs(math.log(found.length / usual + 1e-9)) < 0.25:
            return replace(found, across=crops.frame(found.spine, search.reader.mirrored)[0])
    return None


def _is_jokers_own(card: Detection, jokers: Sequence[Floats]) -> bool:
    centre = card.indices[0].centre
    return any(
        np.linalg.norm(outline - centre, axis=1).min() < _AT_A_CORNER * np.linalg.norm(outline[1] - outline[0])
        for outline in jokers
    )


def _named_by_place(places: Sequence[Place], points: Floats, cards: Sequence[Detection]) -> dict[int, int]:
    """As `by_place`. A finger may land anywhere on its card, and on a little card in a joker's picture."""
    usual = of_usual_size(cards)
    pairs = {
        listed: found
        for listed, found in by_place(list(points), cards).items()
        if places[listed].card != JOKER or usual[found] or cards[found].indices[0].is_joker
    }
    for listed in (n for n, place in enumerate(places) if n not in pairs and place.card != JOKER):
        under = [
            n
            for n, card in enumerate(cards)
            if n not in pairs.values() and covers(pose_of(card.outline), points[listed]).all()
        ]
        if len(under) == 1:
            pairs[listed] = under[0]
    return pairs


async def study(runtime: Runtime, picture: Picture, labelled: Labelled, learnt: LearntDeck | None = None) -> Study:
    """The photo is read by the models alone, to see where they need help. `learnt` only says what the player saw."""
    count, places = labelled.cards.total(), labelled.places
    search = IndexSearch(IndexReader(runtime, picture))
    cards = await detect_cards(search, ReadOptions(count if labelled.complete else None, piles=labelled.piles))
    points = np.reshape([(place.x, place.y) for place in places], (-1, 2)) * picture.size
    pairs = _named_by_place(places, points, cards) if cards else {}
    if not cards or len(pairs) < _LEAST_PLACED * len(places):
        return Study(unmatched=labelled.cards)
    leads = [card.indices[0] for card in cards]
    pictures, seen = await _upright(picture, leads), [_guess(index) for index in leads]
    names = {found: places[listed].card for listed, found in pairs.items()}
    aided = await _aided(search, leads, learnt)
    if unplaced := labelled.cards - Counter(place.card for place in places):
        free = {n: guess for n, guess in enumerate(aided) if n not in names and cards[n].counted}
        names |= by_name(unplaced, free, RANK.describe_upright(ink_planes(pictures)))
    checked = {found for listed, found in pairs.items() if places[listed].checked}
    if labelled.says_checked:
        # The page asks only about doubts that move money. Learning the others would turn a guess into a certainty.
        vouched = {n: name for n, name in names.items() if n in checked or aided[n].sure}
    else:
        vouched, checked = names, {n for n, name in names.items() if name != seen[n].card}

    def example(n: int, name: str) -> Example:
        return Example("index", name, seen[n].card, seen[n].sure, n in checked or name == NO_CARD, to_png(pictures[n]))

    # A joker that the models inferred from its face has no mark to learn, only bare paper.
    done = Study([example(n, name) for n, name in vouched.items() if not leads[n].guessed])
    learnt_from = Counter(names.values())
    for listed in (n for n, place in enumerate(places) if n not in pairs and place.card != JOKER):
        if index := await _passed_over(search, points[listed], median(lengths(spines_of(leads)))):
            png = to_png((await _upright(picture, [index]))[0])
            done.examples.append(Example("index", places[listed].card, NO_CARD, False, True, png))
            learnt_from[places[listed].card] += 1
    missed = [Pointed(points[n]) for n, place in enumerate(places) if n not in pairs and place.card == JOKER]
    spare = [n for n, card in enumerate(cards) if card.counted and n not in names]
    # A joker that was plainly read needs no face. Nor does a sure card that is called one: that may be a slip.
    troubled = [n for n in vouched if names[n] == JOKER and (not seen[n].sure or (seen[n].card == JOKER and spare))]
    found = [Pointed.at(cards[n], seen[n]) for n in troubled]
    others = [cards[n] for n, name in names.items() if name != JOKER]
    faces, outlines = await cut_faces(picture, [*missed, *found], others, labelled.cards[JOKER])
    done.examples += faces
    learnt_from[JOKER] += sum(face.seen == NO_CARD for face in faces)
    done.unmatched = labelled.cards - learnt_from
    if labelled.complete and len(names) + len(places) - len(pairs) == count:
        # A foreign letter that the player removed is more likely a real card than print.
        prints = (n for n in spare if not leads[n].guessed and leads[n].foreign < _PERHAPS_FOREIGN)
        done.examples += [example(n, NO_CARD) for n in prints if not _is_jokers_own(cards[n], outlines)]
    return done
