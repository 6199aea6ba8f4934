"""The whole way from a picture to its cards, on any host. It needs only NumPy."""

import math
from collections.abc import Sequence
from typing import Protocol

from vision.arrays import Pixels
from vision.assemble.assignment import Assembled, assemble
from vision.assemble.voting import name_cards
from vision.assemble.warnings import count_warnings, photo_warnings
from vision.options import ReadOptions
from vision.piles.second_look import with_second_looks
from vision.piles.table import with_piles
from vision.read.index import Index
from vision.read.reader import IndexReader, Outputs
from vision.results import Reading
from vision.runtime.protocols import Picture, Runtime
from vision.search import IndexSearch


class Adapter(Protocol):
    """What has been learnt of a deck, on top of the fixed networks."""

    def revise(self, outputs: Outputs, crops: Pixels) -> Outputs:
        """Correct a batch of the reader model's outputs, before any candidate is dropped.

        An added output, `known`, from 0 to 1 for each crop, lifts the doubts about faint finds and jokers.
        """

    async def more(self, search: IndexSearch, cards: Sequence[Assembled], options: ReadOptions) -> list[Index]:
        """Indices that the finder passed over. Each replaces any other on its spot."""


def _reading_order(card: Assembled) -> tuple[int, float]:
    x, y = card.outline.mean(0)
    return int(y // (card.indices[0].length * 5)), x


def _replacing(indices: list[Index], newcomers: list[Index]) -> list[Index]:
    apart = (old for old in indices if all(math.dist(old.centre, new.centre) > new.length / 2 for new in newcomers))
    return [*apart, *newcomers]


async def assemble_cards(
    runtime: Runtime, picture: Picture, options: ReadOptions, adapter: Adapter | None = None
) -> tuple[IndexSearch, list[Assembled]]:
    """The three stages, short of naming the cards."""
    search, expect = IndexSearch(IndexReader(runtime, picture, adapter.revise if adapter else None)), options.expect
    indices = await search.run()
    assembled = assemble(indices, expect)
    if expect and sum(card.counted and card.whole > 0.5 for card in assembled) < expect:
        indices = await search.look_again()
        assembled = assemble(indices, expect)
    if options.piles:
        assembled = await with_second_looks(search, assembled)
    if adapter and (more := await adapter.more(search, assembled, options)):
        assembled = assemble(_replacing(indices, more), expect)
    return search, assembled


async def read_cards(
    runtime: Runtime, picture: Picture, options: ReadOptions, adapter: Adapter | None = None
) -> Reading:
    search, assembled = await assemble_cards(runtime, picture, options, adapter)
    assembled.sort(key=_reading_order)
    counted = [card for card in assembled if card.counted]
    cards = name_cards(counted, options.packs)
    possible = name_cards([card for card in assembled if not card.counted], options.packs)
    warnings = (*count_warnings(cards, options), *await photo_warnings(search.reader, counted))
    size = picture.size
    reading = Reading(tuple(card.result(size) for card in cards), tuple(c.result(size) for c in possible), warnings)
    return with_piles(reading, size) if options.piles else reading
