"""What is tried when the first look leaves something open. Each says whether it found anything to assemble."""

import math
from collections.abc import Sequence

import numpy as np

from vision.arrays import median
from vision.options import HAND, ReadOptions, nearest_size
from vision.reader import tuning
from vision.reader.assemble.assignment import assemble
from vision.reader.detection import Detection, outlines_of, spines_of
from vision.reader.jokers import find_faces
from vision.reader.piles.grouping import group
from vision.reader.runtime.protocols import Box
from vision.reader.search import IndexSearch
from vision.reader.witness import proportions_on_one_face

Cards = list[Detection]


def _is_complete(cards: Cards, options: ReadOptions) -> bool:
    """Whether these are a whole hand beyond doubt."""
    sizes = (options.expect,) if options.expect else options.sizes
    clear = all(card.whole >= tuning.SURE if card.counted else card.whole <= 0.5 for card in cards)
    return clear and bool(sizes) and sum(card.counted for card in cards) == max(sizes)


def _hands(cards: Cards) -> list[Cards]:
    counted = [card for card in cards if card.counted]
    grouping = group(outlines_of(counted))
    numbers = range(1, len(grouping.bearings) + 1)
    return [[card for card, pile in zip(counted, grouping.piles, strict=True) if pile == n] for n in numbers]


def _index_length(hand: Cards) -> float:
    return median(card.length for card in hand)


def _around(hand: Cards, size: tuple[int, int]) -> Box:
    centres = spines_of([index for card in hand for index in card.indices]).mean(1)
    margin = tuning.CLOSE_LOOK_MARGIN * _index_length(hand)
    left, top, right, bottom = np.clip([centres.min(0) - margin, centres.max(0) + margin], 0, size).ravel().tolist()
    return left, top, right, bottom


async def at_the_right_scale(search: IndexSearch, cards: Cards, options: ReadOptions) -> bool:
    complete = _is_complete(cards, options)
    return await search.look_to_scale(
        tuning.SMALLEST_PIXELS_IN_WHOLE_HAND if complete else tuning.SMALLEST_INDEX_PIXELS
    )


async def for_one_face(search: IndexSearch, cards: Cards, options: ReadOptions) -> bool:
    search.proportions = await proportions_on_one_face(search.reader.picture, cards)
    return search.proportions is not None


async def for_jokers(search: IndexSearch, cards: Cards, options: ReadOptions) -> bool:
    """Even a whole hand may hold one: its monogram or its little cards may have been read as a card."""
    hinted = any(corner.score > tuning.JOKER_HINT_SCORE for corner in search.candidates["corners"])
    if hinted or not _is_complete(cards, options):
        expected = search.reader.adapter and search.reader.adapter.knows_faces and not options.piles
        search.faces = await find_faces(search, cards, short=cards if expected else ())
    return bool(search.faces)


async def for_missing_cards(search: IndexSearch, cards: Cards, options: ReadOptions) -> bool:
    """A short hand is read from a little further and a little nearer, and so are a table's far hands."""
    size, found = search.reader.picture.size, [card for card in cards if card.counted and card.whole > 0.5]
    if options.piles:
        hands = sorted(_hands(cards), key=len, reverse=True)
        short = [hand for hand in hands if 0 < HAND - len(hand) <= tuning.MOST_STEERED]
        close = [hand for hand in hands if hand in short or _index_length(hand) < tuning.FAR_INDEX * max(size)]
        for hand in close[: tuning.MOST_CLOSE_LOOKS]:
            await search.look(tuning.CLOSE_INDEX_PIXELS / _index_length(hand), _around(hand, size))
    else:
        lacking = (options.expect or nearest_size(len(found), options.sizes) or 0) - len(found)
        close = [found] if found and lacking > 0 else []
        short = close if lacking <= tuning.MOST_STEERED else []
        for factor in tuning.NEARER_AND_FURTHER if close else ():
            await search.look(search.zoom_for(_index_length(found), tuning.BEST_INDEX_PIXELS * factor))
    if short:
        search.faces = await find_faces(search, cards, [card for hand in short for card in hand])
    return bool(close)


LOOKS = at_the_right_scale, for_one_face, for_jokers, for_missing_cards


def _lies_in(card: Detection, hand: Sequence[Detection]) -> bool:
    middle = card.outline.mean(0)
    return any(math.dist(middle, each.outline.mean(0)) < math.dist(*each.outline[::3]) for each in hand)


def with_whole_hands(cards: Cards) -> Cards:
    """On a table, close calls in a hand that nearly has its full count are settled in favour of it."""
    for hand in _hands(cards):
        if len(hand) in (HAND - 2, HAND - 1, HAND + 1):
            own = hand + [card for card in cards if not card.counted and _lies_in(card, hand)]
            cards = [card for card in cards if card not in own] + assemble([i for c in own for i in c.indices], HAND)
    return cards
