"""The whole way from a photo to its cards."""

from pathlib import Path

from vision.assemble.assignment import Assembled, assemble
from vision.assemble.voting import name_cards
from vision.assemble.warnings import count_notices, photo_notices
from vision.multiscale import searches
from vision.photo.files import Photo
from vision.results import Reading
from vision.runtime.networks import Network
from vision.shipped import shipped_models


def _reading_order(card: Assembled) -> tuple[int, float]:
    x, y = card.outline.mean(0)
    return int(y // (card.indices[0].length * 5)), x


class CardReader:
    """Holds the models: the shipped ones, or those that `marriage train` left in a folder. Threads may share it."""

    def __init__(self, models: Path | None = None) -> None:
        folder = models or shipped_models()
        self._finder, self._reader = Network(folder, "finder"), Network(folder, "reader")

    def read(self, photo: Photo, expect: int | None = None) -> Reading:
        """`expect` is how many cards there should be. It settles close calls, and warns where it cannot."""
        size = photo.pixels.shape[1], photo.pixels.shape[0]
        for indices in searches(self._finder, self._reader, photo.pixels):
            assembled = assemble(indices, expect)
            if not expect or sum(card.counted and card.whole > 0.5 for card in assembled) >= expect:
                break
        assembled.sort(key=_reading_order)
        counted = [card for card in assembled if card.counted]
        half_seen = [card for card in assembled if not card.counted]
        cards = name_cards(counted, size)
        warnings = (*photo.warnings, *count_notices(cards, expect), *photo_notices(photo.pixels, counted))
        return Reading(cards, name_cards(half_seen, size), warnings)
