"""The whole way from a picture to its cards, on any host. It needs only NumPy."""

from vision.options import ReadOptions
from vision.reader import second_looks, tuning
from vision.reader.assemble.assignment import assemble
from vision.reader.detection import Detection
from vision.reader.jokers import with_faces
from vision.reader.naming import named
from vision.reader.piles.table import with_piles
from vision.reader.read import Adapter, IndexReader
from vision.reader.runtime.protocols import Picture, Runtime
from vision.reader.search import IndexSearch
from vision.reader.warnings import count_warnings, is_colourless, photo_warnings, without_colour
from vision.reader.witness import witnessed
from vision.results import Reading


async def read_cards(
    runtime: Runtime, picture: Picture, options: ReadOptions, adapter: Adapter | None = None
) -> Reading:
    search = IndexSearch(IndexReader(runtime, picture, adapter))
    found = sorted(await detect_cards(search, options), key=_reading_order)
    if colourless := await is_colourless(picture):
        found = [without_colour(card) for card in found]
    counted, offered = [card for card in found if card.counted], [card for card in found if not card.counted]
    cards, possible = (named(each, options.packs, picture.size, search.reader.mirrored) for each in (counted, offered))
    warnings = (*count_warnings(counted, cards, options), *await photo_warnings(search.reader, counted, colourless))
    reading = Reading(cards, possible, warnings)
    return with_piles(reading, picture.size) if options.piles else reading


async def detect_cards(search: IndexSearch, options: ReadOptions) -> list[Detection]:
    """Find and read the indices, assemble them into cards, and hold those against the rest of each card."""
    await search.survey(_first_side(search.reader.picture, options))
    cards = assemble(search.indices(), options.expect, options.sizes)
    for look in second_looks.LOOKS:
        if await look(search, cards, options):
            cards = assemble(with_faces(search.indices(), search.faces), options.expect, options.sizes)
    if options.piles:
        cards = second_looks.with_whole_hands(cards)
    return await witnessed(search.reader.picture, cards, backs=not options.piles)


def _first_side(picture: Picture, options: ReadOptions) -> float:
    if options.piles:
        return min(tuning.FIRST_TABLE_LOOK_SIDE, max(picture.size))
    return tuning.FIRST_COUNTED_LOOK_SIDE if options.expect or options.sizes else tuning.FIRST_LOOK_SIDE


def _reading_order(card: Detection) -> tuple[int, float]:
    x, y = card.outline.mean(0).tolist()
    return int(y // (card.length * 5)), x
