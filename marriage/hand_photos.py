"""Reads the photos that a round file names, and says what in them is unsure."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from scoring import Card, Player, Round, parse_card, winning_swaps
from scoring.melds.arrangement import photographed_sizes

if TYPE_CHECKING:
    from vision import CardReader, ReadCard, Reading

# The round's own warnings say these, and know the whole table and each player's status.
_SAID_BY_THE_RULES = ("too_few", "too_many", "too_many_copies")

LoadReader = Callable[[], "CardReader"]
"""Called for each photo, so that rounds without one load no models."""


class HandPhotos:
    """The photos of one round. `faults` gathers those that cannot be read."""

    def __init__(self, folder: Path, reader: LoadReader) -> None:
        self.faults: list[str] = []
        self._folder, self._reader = folder, reader
        self._readings: dict[str, Reading] = {}

    def read(self, player: Player, round_: Round) -> tuple[Card, ...] | None:
        from vision import ModelError, PhotoError, open_photo
        from vision.options import ReadOptions

        sizes, packs = photographed_sizes(player.status, won=player.name == round_.winner), round_.rules.packs
        options = ReadOptions(sizes[0], packs=packs) if len(sizes) == 1 else ReadOptions(sizes=sizes, packs=packs)
        try:
            photo = open_photo(self._path(player), options.side)
            reading = self._reader().read_with(photo, options)
        except (PhotoError, ModelError) as error:
            self.faults.append(f"{player.name}: {error}")
            return None
        self._readings[player.name] = reading
        return tuple(parse_card(seen.card) for seen in reading.cards)

    def as_read(self, name: str) -> str | None:
        """The cards in a player's photo, in a form that can be corrected and typed back in."""
        reading = self._readings.get(name)
        return None if reading is None else " ".join(map(str, sorted(parse_card(seen.card) for seen in reading.cards)))

    def warnings(self, round_: Round) -> Iterator[str]:
        owners: dict[Path, str] = {}
        for player in round_.players:
            if reading := self._readings.get(player.name):
                sentences = list(_doubts(reading))
                if player.name == round_.winner:
                    sentences += _swaps(player, round_.tiplu, reading)
                if (owner := owners.setdefault(self._path(player), player.name)) != player.name:
                    sentences.append(f"This photo is also given for {owner}.")
                yield from (f"{player.name}: {player.photo}: {sentence}" for sentence in sentences)

    def _path(self, player: Player) -> Path:
        # A round file written on Windows should still find its photos elsewhere.
        return self._folder / str(player.photo).replace("\\", "/")


def _doubts(reading: "Reading") -> Iterator[str]:
    yield from (str(notice) for notice in reading.warnings if notice.code not in _SAID_BY_THE_RULES)
    for seen in reading.cards:
        if seen.doubtful:
            yield f"{seen.card} is doubtful{_alternatives(seen)}. It was counted as {seen.card}; check it."
    for seen in reading.possible:
        yield f"A half-seen card, perhaps {seen.card}, was not counted."


def _alternatives(seen: "ReadCard") -> str:
    return f", and may be {' or '.join(guess.card for guess in seen.runners_up)}" if seen.runners_up else ""


def _swaps(winner: Player, tiplu: Card | None, reading: "Reading") -> list[str]:
    runners_up = [[parse_card(guess.card) for guess in seen.runners_up] for seen in reading.cards]
    swaps = winning_swaps(winner.cards or (), tiplu, runners_up, dubli=winner.status == "dubli")
    options = ", or if ".join(dict.fromkeys(f"{swap.read} were {swap.instead}" for swap in swaps))
    return [f"The hand would win if {options}. It was scored as read."] if swaps else []
