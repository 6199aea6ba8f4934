"""The whole way from a picture to its cards, on any host. It needs only NumPy."""

from collections.abc import Sequence
from typing import Protocol

from vision.arrays import Pixels
from vision.options import ReadOptions, nearest_size
from vision.reader import tuning
from vision.reader.assemble.assignment import Assembled, assemble
from vision.reader.assemble.describing import described
from vision.reader.assemble.voting import name_cards
from vision.reader.assemble.warnings import count_warnings, is_colourless, photo_warnings
from vision.reader.joker_search import look_for_jokers
from vision.reader.piles.second_look import with_second_looks
from vision.reader.piles.table import with_piles
from vision.reader.read.index import Index
from vision.reader.read.reader import IndexReader, Outputs
from vision.reader.runtime.protocols import Picture, Runtime
from vision.reader.search import IndexSearch
from vision.results import Reading


class Adapter(Protocol):
    """What has been learnt of a deck, on top of the fixed networks."""

    def revise(self, outputs: Outputs, crops: Pixels) -> Outputs:
        """Correct a batch of the reader model's outputs, before any candidate is dropped.

        An added output, `known`, from 0 to 1 for each crop, lifts the doubts about faint finds and jokers.
        """

    async def more(self, search: IndexSearch, cards: Sequence[Assembled], options: ReadOptions) -> list[Index]:
        """All the indices to assemble afresh, with any that the finder passed over; or none, for no change."""


def _reading_order(card: Assembled) -> tuple[int, float]:
    x, y = ((card.outline[0] + card.outline[2]) / 2).tolist()
    return int(y // (card.indices[0].length * 5)), x


def _first_side(picture: Picture, options: ReadOptions) -> float:
    if options.piles:
        return min(tuning.FIRST_TABLE_LOOK_SIDE, max(picture.size))
    return tuning.FIRST_COUNTED_LOOK_SIDE if options.expect or options.sizes else tuning.FIRST_LOOK_SIDE


def _is_complete(cards: Sequence[Assembled], options: ReadOptions) -> bool:
    """Whether these are a whole hand beyond doubt."""
    sizes = (options.expect,) if options.expect else options.sizes
    clear = all(card.whole >= tuning.SURE if card.counted else card.whole <= 0.5 for card in cards)
    return clear and bool(sizes) and sum(card.counted for card in cards) == max(sizes)


def _hints_at_a_joker(search: IndexSearch) -> bool:
    """Its monogram or its little cards may have been read as a card, and so made the count come right."""
    return any((look.scores > tuning.JOKER_HINT_SCORE).any() for look in search.candidates.get("corners", ()))


def _is_short(cards: Sequence[Assembled], options: ReadOptions) -> bool:
    found = sum(card.counted and card.whole > 0.5 for card in cards)
    return found < (options.expect or nearest_size(found, options.sizes) or 0)


async def assemble_cards(
    runtime: Runtime, picture: Picture, options: ReadOptions, adapter: Adapter | None = None
) -> tuple[IndexSearch, list[Assembled]]:
    """The three stages, short of naming the cards."""
    search = IndexSearch(IndexReader(runtime, picture, adapter.revise if adapter else None))
    await search.survey(_first_side(picture, options))
    cards = assemble(search.indices(), options.expect, options.sizes) if options.expect or options.sizes else []
    if await search.look_to_scale(_is_complete(cards, options)) or not cards:
        cards = assemble(search.indices(), options.expect, options.sizes)
    if (_hints_at_a_joker(search) or not _is_complete(cards, options)) and await look_for_jokers(search, cards):
        cards = assemble(search.indices(), options.expect, options.sizes)
    if _is_short(cards, options):
        await search.look_again()
        await look_for_jokers(search, cards, thorough=True)
        cards = assemble(search.indices(), options.expect, options.sizes)
    if options.piles:
        cards = await with_second_looks(search, cards)
    if adapter and (more := await adapter.more(search, cards, options)):
        cards = assemble(more, options.expect, options.sizes)
    return search, cards


async def read_cards(
    runtime: Runtime, picture: Picture, options: ReadOptions, adapter: Adapter | None = None
) -> Reading:
    search, assembled = await assemble_cards(runtime, picture, options, adapter)
    assembled.sort(key=_reading_order)
    colourless = await is_colourless(picture)
    cards = name_cards([card for card in assembled if card.counted], options, colourless)
    possible = name_cards([card for card in assembled if not card.counted], options, colourless)
    warnings = (*count_warnings(cards, options), *await photo_warnings(search.reader, cards, colourless))
    size, mirrored = picture.size, search.reader.mirrored
    reading = Reading(described(cards, size, mirrored), described(possible, size, mirrored), warnings)
    return with_piles(reading, size) if options.piles else reading
