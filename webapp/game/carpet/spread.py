"""A round with its carpet photo, and the ways in which cards pass between its piles. Nothing here is stored."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scoring import Card
from webapp.game import counting
from webapp.game.carpet.proposals import proposal
from webapp.game.carpet.seating import Place, seats_of
from webapp.records.carpet import NO_PILE, Carpet, Progress
from webapp.records.hand import Hand, HeldCard
from webapp.records.table import Entry, TableRound


@dataclass(frozen=True)
class Pile:
    """Cards that lie together. `number` is that of the pile in which most of them were read."""

    hand: Hand
    number: int
    owner: Entry | None = None

    @property
    def key(self) -> str:
        return f"hand-{self.owner.player.id}" if self.owner else f"pile-{self.number}"

    @property
    def ids(self) -> set[int]:
        return {held.id for held in self.hand.cards + self.hand.possible}


def holding(hand: Hand, cards: Sequence[HeldCard], possible: Sequence[HeldCard]) -> Hand:
    """The hand with other cards, keeping the answers that still apply."""
    return replace(hand, cards=tuple(cards), possible=tuple(possible)).with_added()


@dataclass(frozen=True)
class Spread:
    round: TableRound
    carpet: Carpet
    progress: Progress

    @property
    def dealt_in(self) -> list[Entry]:
        return [entry for entry in self.round.entries if entry.status != "out"]

    def has_pile(self, entry: Entry) -> bool:
        return entry.hand is not None and any(photo.id == self.carpet.photo.id for photo in entry.hand.photos)

    def has_own_hand(self, entry: Entry) -> bool:
        """Whether something was entered for this player in another way, which no pile replaces unasked."""
        return entry.hand is not None and not self.has_pile(entry) and bool(entry.hand.cards or entry.hand.maal)

    def is_read_here(self, held: HeldCard) -> bool:
        return held.sighting is not None and held.sighting.photo_id == self.carpet.photo.id

    @cached_property
    def piles(self) -> list[Pile]:
        """Those with owners, in seat order, and then the rest."""
        owned = [(e.hand, e) for e in self.dealt_in if e.hand and self.has_pile(e)]
        taken = {held.id for hand, _ in owned for held in hand.cards + hand.possible if self.is_read_here(held)}
        piles = [Pile(hand, self._number_of(hand), entry) for hand, entry in owned]
        found, numbers = self.carpet.found, self.carpet.piles
        for number in sorted(set(numbers.values()), key=lambda number: number or len(numbers) + 1):
            cards, possible = (
                [held for held in each if numbers[held.id] == number and held.id not in taken]
                for each in (found.cards, found.possible)
            )
            piles += [Pile(holding(found, cards, possible), number)] if cards else []
        return piles

    @property
    def waiting(self) -> list[Pile]:
        return [pile for pile in self.piles if not pile.owner and pile.number in self.progress.waiting]

    @property
    def hands(self) -> list[Pile]:
        return [pile for pile in self.piles if pile.owner]

    @property
    def accepted(self) -> TableRound:
        """The round as it would be scored."""
        entries = (
            replace(entry, hand=replace(entry.hand, confirmed=True)) if entry.hand and self.has_pile(entry) else entry
            for entry in self.round.entries
        )
        return replace(self.round, entries=tuple(entries))

    def pile(self, key: str) -> Pile | None:
        return next((pile for pile in self.piles if pile.key == key), None)

    def pile_of(self, entry: Entry) -> Pile | None:
        return self.pile(f"hand-{entry.player.id}")

    def _number_of(self, hand: Hand) -> int:
        numbers = Counter(self.carpet.piles[held.id] for held in hand.cards if self.is_read_here(held))
        return max(numbers, key=lambda number: (number != NO_PILE, numbers[number]), default=NO_PILE)

    def noting(self, *answered: str) -> "Spread":
        return replace(self, progress=replace(self.progress, answered=(*self.progress.answered, *answered)))

    def with_hands(self, hands: dict[int, Hand | None]) -> "Spread":
        """By player id. Their statuses and the winner follow, unless someone has set those."""
        round_, statuses, entries = self.round, dict(self.progress.statuses), []
        chosen = round_.winner if round_.winner and round_.winner.id != self.progress.winner_id else None
        for entry in round_.entries:
            if (player_id := entry.player.id) in hands:
                hand = hands[player_id]
                entry = replace(entry, hand=hand and replace(hand, confirmed=False))
                if entry.status == statuses.get(player_id, "seen"):
                    status = proposal(hand, round_.tiplu).status if hand else "seen"
                    statuses[player_id] = "seen" if status == "unseen" and entry.player == chosen else status
                    entry = replace(entry, status=statuses[player_id])
            entries.append(entry)
        moved = Spread(replace(round_, entries=tuple(entries)), self.carpet, replace(self.progress, statuses=statuses))
        return moved if chosen else moved._with_proposed_winner(changed=hands)

    def _with_proposed_winner(self, changed: Collection[int]) -> "Spread":
        winners = [entry.player for entry in self.winners]
        winner = self.round.winner
        if winner is None or (winner.id in changed and winner not in winners):
            winner = winners[0] if len(winners) == 1 else None
        progress = replace(self.progress, winner_id=winner.id if winner else None)
        return Spread(replace(self.round, winner=winner), self.carpet, progress)

    @property
    def winners(self) -> list[Entry]:
        """Those whose piles are winning hands."""
        said = ((pile.owner, proposal(pile.hand, self.round.tiplu)) for pile in self.hands if pile.owner)
        return [entry for entry, cards_say in said if cards_say.wins and cards_say.status == entry.status]

    def _with_waiting(self, less: Sequence[Pile] = (), more: Sequence[Pile] = ()) -> "Spread":
        waiting = set(self.progress.waiting) - {pile.number for pile in less if not pile.owner}
        waiting |= {pile.number for pile in more} - {NO_PILE}
        return replace(self, progress=replace(self.progress, waiting=tuple(sorted(waiting))))

    def cleared(self) -> "Spread":
        return self.with_hands({entry.player.id: None for entry in self.round.entries if self.has_pile(entry)})

    def with_tiplu(self, tiplu: Card) -> "Spread":
        """Other cards are wild now, so another hand may be the one that melds."""
        entries = (counting.unconfirmed(entry, "tiplu") if self.round.tiplu else entry for entry in self.round.entries)
        turned = replace(self, round=replace(self.round, tiplu=tiplu, entries=tuple(entries)))
        return turned.with_hands({pile.owner.player.id: pile.hand for pile in turned.hands if pile.owner})

    def seated(self, known: Pile, owner: Entry, *, clockwise: bool) -> "Spread":
        """Every pile given out by the seating, which goes the way of play."""
        piles = [known, *(pile for pile in self.hands + self.waiting if pile.number and pile.key != known.key)]
        bearings, entries = (0, *self.carpet.bearings), self.dealt_in
        places = [Place(bearings[pile.number] * (-1 if clockwise else 1), len(pile.hand.cards)) for pile in piles]
        expected = [self.has_pile(e) or (e.status != "unseen" and not self.has_own_hand(e)) for e in entries]
        seats = seats_of(places, expected, 0, entries.index(owner))
        hands: dict[int, Hand | None] = {entry.player.id: None for entry in entries if self.has_pile(entry)}
        for at, seat in seats.items():
            if at == 0 or not self.has_own_hand(entries[seat]):
                hands[entries[seat].player.id] = piles[at].hand
        spare = [pile for at, pile in enumerate(piles) if at not in seats]
        turned = replace(self, progress=replace(self.progress, clockwise=clockwise))
        return turned.with_hands(hands)._with_waiting(less=piles, more=spare)

    def given(self, pile: Pile, to: Entry) -> "Spread":
        """Two players exchange their piles. A pile that is displaced, with nobody to go to, waits for an owner."""
        displaced = self.pile_of(to)
        hands = {pile.owner.player.id: displaced.hand if displaced else None} if pile.owner else {}
        spare = [displaced] if displaced and not pile.owner else []
        return self.with_hands(hands | {to.player.id: pile.hand})._with_waiting(less=[pile], more=spare)

    def moved(self, pile: Pile, ids: Collection[int], to: Entry | None) -> "Spread":
        """These cards of a pile join a player's, or with no player are left out."""
        if to and to == pile.owner:
            return self
        source, hands = pile.hand, dict[int, Hand | None]()
        staying, going = (
            [[held for held in each if (held.id in ids) == goes] for each in (source.cards, source.possible)]
            for goes in (False, True)
        )
        if not staying[0]:
            going[1] += staying[1]
        if pile.owner:
            hands[pile.owner.player.id] = holding(source, *staying) if staying[0] else None
        if to:
            target = self.pile_of(to)
            hands[to.player.id] = self._joined(target.hand if target else holding(self.carpet.found, (), ()), *going)
        return self.with_hands(hands)._with_waiting(less=[] if staying[0] else [pile])

    def _joined(self, hand: Hand, cards: Sequence[HeldCard], possible: Sequence[HeldCard]) -> Hand:
        """The carpet's cards keep their ids, so any other card takes one beyond them."""
        unused = iter(range(len(self.carpet.piles) + 1, 10**6))

        def kept(held: HeldCard) -> HeldCard:
            return held if self.is_read_here(held) else replace(held, id=next(unused))

        def brought(held: HeldCard) -> HeldCard:
            return kept(held if self.is_read_here(held) else replace(held, sighting=None, place=None))

        return holding(
            hand, [*map(kept, hand.cards), *map(brought, cards)], [*map(kept, hand.possible), *map(brought, possible)]
        )
