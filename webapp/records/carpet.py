"""A photo of the whole table. The piles that have owners are ordinary hands, so only the rest is kept here."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from scoring import Status
from vision.results import Regrouping
from webapp.records.hand import Hand, HandPhoto, ReadPhoto, hand_from_json, hand_to_json

NO_PILE = 0
_FORMAT = 1


@dataclass(frozen=True)
class Carpet:
    """What was read, which never changes. `found` holds every card, and `piles` its pile's number, by its id."""

    found: Hand
    piles: dict[int, int]
    bearings: tuple[float, ...]
    regroupings: tuple[Regrouping, ...]
    """Their cards are given by id."""

    @classmethod
    def of(cls, photo_id: int, read: ReadPhoto) -> Self:
        reading = read.reading
        found = Hand("photo").with_photo(photo_id, read.width, read.height, reading)
        ids = [held.id for held in found.cards + found.possible]
        return cls(
            found=replace(found, photos=(replace(found.photos[0], carpet=True),)),
            piles={at: card.pile or NO_PILE for at, card in zip(ids, reading.cards + reading.possible, strict=True)},
            bearings=reading.bearings,
            regroupings=tuple(replace(each, cards=tuple(ids[at] for at in each.cards)) for each in reading.regroupings),
        )

    @property
    def photo(self) -> HandPhoto:
        return self.found.photos[0]


@dataclass(frozen=True)
class Progress:
    """How far a round's carpet has been sorted out.

    A status or a winner that is still as it was proposed follows the cards; one that a player has set stays.
    """

    photo_id: int
    waiting: tuple[int, ...] = ()
    """The piles that have been neither given to someone nor ignored."""
    answered: tuple[str, ...] = ()
    statuses: dict[int, Status] = field(default_factory=dict)
    winner_id: int | None = None
    clockwise: bool = False
    """Whether the order of play runs clockwise round the carpet."""


def carpet_to_json(carpet: Carpet) -> str:
    data = asdict(carpet) | {"format": _FORMAT, "found": json.loads(hand_to_json(carpet.found))}
    return json.dumps(data, separators=(",", ":"))


def carpet_from_json(text: str) -> Carpet:
    data = json.loads(text)
    return Carpet(
        found=hand_from_json(json.dumps(data["found"])),
        piles={int(card_id): pile for card_id, pile in data["piles"].items()},
        bearings=tuple(data["bearings"]),
        regroupings=tuple(Regrouping(**each | {"cards": tuple(each["cards"])}) for each in data["regroupings"]),
    )


def progress_to_json(progress: Progress) -> str:
    return json.dumps(asdict(progress) | {"format": _FORMAT}, separators=(",", ":"))


def progress_from_json(text: str) -> Progress:
    data = json.loads(text)
    statuses = {int(player_id): status for player_id, status in data["statuses"].items()}
    waiting, answered = tuple(data["waiting"]), tuple(data["answered"])
    return Progress(data["photo_id"], waiting, answered, statuses, data["winner_id"], data["clockwise"])
