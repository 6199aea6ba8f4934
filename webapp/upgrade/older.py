"""A book as earlier versions kept it, whether it was read from a file or from SQLite. People go by name."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

import scoring
from scoring import Rules
from webapp.book import figures
from webapp.book.changes import digest, upgraded_id
from webapp.book.values import Cards, Id, Method, Part, Play, Ruling

_IMPORTS = ("import_evening", "import_book")


class Logged(NamedTuple):
    """`moved` has points and money by name. `rounds` are the first and last that it concerned, or none."""

    uid: str
    at: datetime
    by: str
    kind: str
    facts: Mapping[str, Any]
    moved: Mapping[str, tuple[int, Decimal]]
    rounds: Sequence[int]
    undone: bool

    @property
    def about(self) -> str:
        """The kind of action that it did, undid or did again."""
        return str(self.facts.get("of")) if self.kind == "undo" else self.kind

    def fact(self, key: str) -> Any:
        facts = self.facts.get("facts") if self.kind == "undo" else self.facts
        return facts.get(key) if isinstance(facts, Mapping) else None


class OldPayment(NamedTuple):
    uid: str
    at: datetime
    payer: str
    payee: str
    amount: Decimal
    currency: str
    method: Method = ""
    note: str = ""


class OldPlayer(NamedTuple):
    """`fouls_from` is the uid of the evening from which `fouls_brought` were carried."""

    name: str
    resting: bool
    fouls_brought: int
    fouls_from: str


class OldRound(NamedTuple):
    """`unasked` are those whose hands lack something that the rules need."""

    uid: str
    round: scoring.Round
    rate: Decimal
    dealer: str
    edited: bool
    removed: bool
    unasked: tuple[str, ...]
    rulings: Mapping[str, Ruling]
    currency: str | None = None
    """Where it is not the evening's."""

    @property
    def play(self) -> Play:
        parts = tuple(Part(person_id(one.name), one.status, self._hand(one), one.fouls) for one in self.round.players)
        dealer, winner = self.dealer and person_id(self.dealer), person_id(self.round.winner)
        return Play(parts, winner, dealer, self.round.tiplu, self.round.multiplier, self.edited, self.removed)

    def _hand(self, player: scoring.Player) -> int | Cards | None:
        if player.cards is None:
            return player.maal
        shown = tuple(sorted(set(player.shown_tunnelas), key=str))
        cards = Cards(tuple(player.cards), shown)
        if figures.is_awaited(Part("", player.status, cards), self.round.tiplu, self.round.rules):
            cards = cards._replace(laid_marriages=player.laid_marriages)  # a file says 0 also where nobody was asked
        return cards._replace(asked=() if player.name in self.unasked else None)


class OldEvening(NamedTuple):
    """`rate` and `rules` are for the next round. `copy` tells it from another of the same uid on the same device."""

    uid: str
    name: str
    day: date
    rate: Decimal
    currency: str
    coin: Decimal
    ended: bool
    players: Sequence[OldPlayer]
    next_dealer: str
    rules: Rules
    rounds: Sequence[OldRound]
    payments: Sequence[OldPayment]
    log: Sequence[Logged]
    copy: str = ""
    had_id: bool = True

    @property
    def id(self) -> Id:
        return upgraded_id("evening", self.uid, self.copy)

    @property
    def scored(self) -> list[OldRound]:
        return [one for one in self.rounds if not one.removed]

    def round_id(self, uid: str) -> Id:
        return upgraded_id("round", self.uid, self.copy, uid)


class OldBook(NamedTuple):
    """An evening that was in no book is a book of one. `merges` leads from a spelling's key to a name."""

    evenings: list[OldEvening]
    name: str = ""
    merges: Mapping[str, str] = {}
    payments: Sequence[OldPayment] = ()
    log: Sequence[Logged] = ()
    is_lone: bool = False


Priced = TypeVar("Priced", OldEvening, OldPayment)


def person_id(name: str) -> Id:
    return upgraded_id("person", name)


def spelling_key(text: str) -> str:
    """Spellings with the same key were one person."""
    return scoring.fold(text).replace(" ", "")


def completed(books: Sequence[OldBook], here: Container[Id] = ()) -> list[OldBook]:
    """With ids from their content where they have none, dealers, and copies told apart. The original keeps its id.

    `here` are the evenings of this device, so that a copy's own file finds the copy and not the original.
    """
    found = [_in_one_spelling(book._replace(evenings=list(map(_completed, book.evenings)))) for book in books]
    seen, copies = set[str](), Counter[tuple[str, str]]()
    every = [(book, place, _imports(book, one)) for book in found for place, one in enumerate(book.evenings)]
    for book, place, imports in sorted(every, key=lambda one: (one[0].is_lone, len(one[2]))):
        # By the import that made it, so that it keeps its id when another copy is deleted.
        evening, mark = book.evenings[place], "".join(imports[-1:])
        copy = evening._replace(copy=f"{mark}/{copies[evening.uid, mark]}")
        if evening.uid in seen or copy.id in here:
            book.evenings[place] = copy
            copies[evening.uid, mark] += 1
        else:
            seen.add(evening.uid)
    return [book._replace(payments=_named(book.payments, "")) for book in found]


def _in_one_spelling(book: OldBook) -> OldBook:
    """Currencies were one if they differed only in case or spacing, as in Chips and chips."""
    firsts: dict[str, str] = {}

    def respelt(one: Priced) -> Priced:
        first = firsts.setdefault(spelling_key(one.currency), one.currency)
        return (
            one if scoring.currency_key(first) == scoring.currency_key(one.currency) else one._replace(currency=first)
        )

    evenings = [respelt(one)._replace(payments=list(map(respelt, one.payments))) for one in book.evenings]
    return book._replace(evenings=evenings, payments=list(map(respelt, book.payments)))


def _imports(book: OldBook, evening: OldEvening) -> list[str]:
    return [one.uid for one in (*evening.log, *book.log) if one.kind in _IMPORTS]


def _completed(evening: OldEvening) -> OldEvening:
    """An evening with no id is known by its beginning, which stays the same as play goes on."""
    first = evening.rounds[0].play if evening.rounds else None
    begun = [one for one in first.parts if one.status != "out"] if first else evening.players
    uid = evening.uid or digest(evening.day, evening.name, begun, first and first.winner, size=16)
    rounds, dealer = [], ""
    for number, one in enumerate(evening.rounds, 1):
        dealer = one.dealer or _next_dealer(one.round, dealer)
        rounds.append(one._replace(uid=one.uid or f"{uid}-{number}", dealer=dealer))
    return evening._replace(uid=uid, had_id=bool(evening.uid), rounds=rounds, payments=_named(evening.payments, uid))


def _next_dealer(round_: scoring.Round, last: str) -> str:
    """Before dealers were stored, the deal simply went round."""
    start = next((place for place, one in enumerate(round_.players, 1) if one.name == last), 0)
    return next((one.name for one in (*round_.players[start:], *round_.players[:start]) if one.status != "out"), "")


def _named(payments: Sequence[OldPayment], scope: str) -> list[OldPayment]:
    """Oldest first. Two equal ones with no id are two."""
    found, equal = [], Counter[OldPayment]()
    for one in payments:
        equal[one] += 1
        found.append(one._replace(uid=one.uid or digest(scope, *one, equal[one])))
    return sorted(found, key=lambda one: one.at)
