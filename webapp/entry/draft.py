"""A round as it is being entered, or one hand that is being counted with no evening."""

import hashlib
from dataclasses import dataclass, replace
from typing import Literal, Self

from scoring import Card, Rules, Status
from vision.results import Regrouping
from webapp.book.refusal import Missing
from webapp.entry.hand import Hand, HandPhoto, ReadPhoto

State = Literal["open", "editing", "scored", "count"]
NO_PILE = 0


@dataclass(frozen=True)
class TablePlayer:
    """`uid` is the person's id in the book. `id` is derived from it, for addresses and forms."""

    id: int
    name: str
    uid: str

    @classmethod
    def of(cls, uid: str, name: str) -> Self:
        return cls(int(hashlib.sha256(uid.encode()).hexdigest()[:9], 16), name, uid)


@dataclass(frozen=True)
class Entry:
    """One player's part in a round.

    The status follows the cards until it is `told`. `was_unseen` is what it goes back to when a wrong tap is taken
    back, and `benched` is what the evening last said. `earlier` is a hand that a photo has displaced, until someone
    says which of the two holds.
    """

    player: TablePlayer
    status: Status = "seen"
    fouls: int = 0
    hand: Hand | None = None
    earlier: Hand | None = None
    told: bool = False
    was_unseen: bool = False
    benched: bool = False

    @property
    def has_pile(self) -> bool:
        return self.hand is not None and self.hand.is_pile


@dataclass(frozen=True)
class Carpet:
    """A photo of the whole table. `found` holds every card as it is now known, and `piles` its pile's number by its id.

    `waiting` are the piles that have been neither given to someone nor left out. The cards of `regroupings` are ids.
    """

    found: Hand
    piles: dict[int, int]
    bearings: tuple[float, ...]
    regroupings: tuple[Regrouping, ...]
    waiting: tuple[int, ...] = ()
    answered: tuple[str, ...] = ()

    @classmethod
    def of(cls, photo_id: int, read: ReadPhoto) -> Self:
        reading, found = read.reading, Hand.photographed(photo_id, read.width, read.height, read.reading)
        ids = [held.id for held in found.every]
        piles = {at: card.pile or NO_PILE for at, card in zip(ids, reading.cards + reading.possible, strict=True)}
        return cls(
            found=replace(found, photos=(replace(found.photos[0], carpet=True),)),
            piles=piles,
            bearings=reading.bearings,
            regroupings=tuple(replace(each, cards=tuple(ids[at] for at in each.cards)) for each in reading.regroupings),
            waiting=tuple(sorted(set(piles.values()) - {NO_PILE})),
        )

    @property
    def photo(self) -> HandPhoto:
        return self.found.photos[0]


@dataclass(frozen=True)
class Draft:
    """`entries` are in seat order, and `rules` are those that the hands were counted by.

    A winner who was only `proposed` follows the cards. `clockwise` is how play runs round the carpet. `vouched` are
    typed numbers beyond the rules' bounds that someone has said are right. `based_on` is the evening's last round
    when this one was begun or, in an edit, the version that is being changed.
    """

    entries: tuple[Entry, ...]
    rules: Rules
    tiplu: Card | None = None
    winner: TablePlayer | None = None
    dealer: TablePlayer | None = None
    multiplier: int = 1
    carpet: Carpet | None = None
    proposed: bool = False
    clockwise: bool = False
    vouched: tuple[int, ...] = ()
    based_on: str | None = None
    # These come from its row and from its evening.
    id: int = 0
    state: State = "open"
    round_uid: str | None = None
    revision: int = 0
    number: int = 0

    @property
    def is_begun(self) -> bool:
        return bool(self.winner or self.carpet or any(entry.hand for entry in self.entries))

    @property
    def dealt_in(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.status != "out"]

    def entry(self, player_id: int) -> Entry:
        if (found := next((entry for entry in self.entries if entry.player.id == player_id), None)) is None:
            raise Missing("no_player")
        return found

    def with_entry(self, entry: Entry) -> Self:
        return replace(self, entries=tuple(entry if one.player == entry.player else one for one in self.entries))
