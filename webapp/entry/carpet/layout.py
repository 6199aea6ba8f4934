"""A draft with a carpet, and the ways in which cards pass between its piles."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from scoring import Status
from webapp.book.refusal import Missing, Outdated, Refused
from webapp.entry.carpet.seating import Spot, seats_of
from webapp.entry.draft import NO_PILE, Carpet, Draft, Entry
from webapp.entry.hand import MAX_CARDS, Hand, HeldCard
from webapp.entry.proposals import proposal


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
        return {held.id for held in self.hand.every}


@dataclass(frozen=True)
class Layout:
    """Each change gives the new draft."""

    draft: Draft

    @property
    def carpet(self) -> Carpet:
        if self.draft.carpet is None:
            raise Outdated("no_carpet")
        return self.draft.carpet

    @cached_property
    def hands(self) -> list[Pile]:
        """The piles that have owners, in seat order."""
        return [
            Pile(one.hand, self._number_of(one.hand), one) for one in self.draft.dealt_in if one.hand and one.has_pile
        ]

    @cached_property
    def piles(self) -> list[Pile]:
        """Those with owners, and then the rest."""
        found, taken = self.carpet.found, {card_id for pile in self.hands for card_id in pile.ids}
        loose = {card_id: number for card_id, number in self.carpet.piles.items() if card_id not in taken}

        def rest_of(number: int) -> Pile:
            return Pile(found.only(lambda held: loose.get(held.id) == number), number)

        rest = map(rest_of, sorted(set(loose.values()), key=lambda number: (number == NO_PILE, number)))
        return self.hands + [pile for pile in rest if pile.hand.cards]

    @property
    def waiting(self) -> list[Pile]:
        return [pile for pile in self.piles if not pile.owner and pile.number in self.carpet.waiting]

    @property
    def whole_piles(self) -> list[Pile]:
        """All but the cards that lay in no hand, or were taken out of one."""
        owned = {pile.number for pile in self.hands}
        return [pile for pile in self.piles if pile.number != NO_PILE and (pile.owner or pile.number not in owned)]

    @property
    def winners(self) -> list[Entry]:
        """Those whose piles are winning hands."""
        said = ((pile.owner, proposal(pile.hand, self.draft.tiplu)) for pile in self.hands if pile.owner)
        return [entry for entry, cards_say in said if cards_say.wins and cards_say.status == entry.status]

    @property
    def accepted(self) -> Draft:
        """The round as it would be scored."""
        draft = self.draft
        for pile in self.hands:
            if pile.owner:
                draft = draft.with_entry(replace(pile.owner, hand=replace(pile.hand, confirmed=True), earlier=None))
        return draft

    def pile(self, key: str) -> Pile:
        if (found := next((pile for pile in self.piles if pile.key == key), None)) is None:
            raise Outdated("no_pile")
        return found

    def noting(self, *answered: str) -> Draft:
        return replace(self.draft, carpet=replace(self.carpet, answered=(*self.carpet.answered, *answered)))

    def with_piles(self, hands: dict[int, Hand | None], bare: Status = "seen") -> Draft:
        """By player id. Their statuses and the winner follow, unless someone has told those.

        What was entered for a player in another way steps aside for a pile, and comes back when that goes.
        """
        draft = self.draft
        chosen = None if draft.proposed else draft.winner
        for player_id, hand in hands.items():
            entry = draft.entry(player_id)
            if hand and len(hand.cards) > max(MAX_CARDS, len(entry.hand.cards) if entry.hand else 0):
                raise Refused("too_many_cards", n=len(hand.cards))
            own = entry.earlier if entry.has_pile else entry.hand
            status = proposal(hand, draft.tiplu).status if hand else "seen" if own else bare
            status = entry.status if entry.told else "seen" if status == "unseen" and entry.player == chosen else status
            held, aside = (replace(hand, confirmed=False), own) if hand else (own, None)
            draft = draft.with_entry(replace(entry, hand=held, earlier=aside, status=status))
        winner, winners = draft.winner, [entry.player for entry in Layout(draft).winners]
        if winner is None or (draft.proposed and winner.id in hands and winner not in winners):
            return replace(draft, winner=winners[0] if len(winners) == 1 else None, proposed=True)
        return draft

    def edited(self, owner: Entry, hand: Hand) -> Draft:
        """The carpet notes a pile's corrections, so that they stay with the cards wherever those go."""
        carpet, pile = self.carpet, self.pile(f"hand-{owner.player.id}")
        before, fresh = pile.ids, count(max(*carpet.piles, *pile.ids, 0) + 1)

        def adopted(held: HeldCard) -> HeldCard:
            return held if held.id in before else replace(held, id=next(fresh))

        hand = hand.holding(map(adopted, hand.cards))
        others = carpet.found.only(lambda held: held.id not in before)
        found = others.holding(others.cards + hand.cards, others.possible + hand.possible)
        piles = {held.id: pile.number for held in hand.every} | carpet.piles
        noted = replace(self.draft, carpet=replace(carpet, found=found, piles=piles))
        return Layout(noted).with_piles({owner.player.id: hand})

    def cleared(self) -> Draft:
        """With no carpet, and nothing that came from it."""
        gone = (one for one in self.draft.entries if one.has_pile or (one.hand is None and one.status == "unseen"))
        draft = self.with_piles({entry.player.id: None for entry in gone})
        entries = (replace(one, earlier=None) if one.earlier and one.earlier.is_pile else one for one in draft.entries)
        return replace(draft, carpet=None, entries=tuple(entries))

    def seated(self, known: Pile, owner: Entry, *, clockwise: bool) -> Draft:
        """Every pile given out by the seating, which goes the way of play."""
        piles = [known, *(pile for pile in self.whole_piles if pile.key != known.key)]
        bearings, entries = (0, *self.carpet.bearings), self.draft.dealt_in
        spots = [Spot(bearings[pile.number] * (-1 if clockwise else 1), len(pile.hand.cards)) for pile in piles]
        expected = [not (one.told and one.status == "unseen") and (one.has_pile or not one.hand) for one in entries]
        seats = seats_of(spots, expected, 0, entries.index(_dealt_in(owner)))
        hands: dict[int, Hand | None] = {one.player.id: None for one in entries if one.has_pile or not one.hand}
        hands |= {entries[seat].player.id: piles[at].hand for at, seat in seats.items()}
        # A seen player's opening lies on the carpet, so where the unseen lay nothing down, no cards means unseen.
        trusted = self.draft.rules.unseen_maal == "murder" and len(piles) > 1 and not self.carpet.photo.warnings
        draft = replace(self.with_piles(hands, "unseen" if trusted else "seen"), clockwise=clockwise)
        return _waiting(draft, less=piles, more=[pile for at, pile in enumerate(piles) if at not in seats])

    def given(self, pile: Pile, to: Entry) -> Draft:
        """Two players exchange their piles. A pile that is displaced, with nobody to go to, waits for an owner."""
        displaced = [one for one in self.hands if one.owner == _dealt_in(to)]
        hands = {pile.owner.player.id: displaced[0].hand if displaced else None} if pile.owner else {}
        draft = self.with_piles(hands | {_dealt_in(to).player.id: pile.hand})
        return _waiting(draft, less=[pile], more=[] if pile.owner else displaced)

    def moved(self, pile: Pile, ids: Collection[int], to: Entry | None) -> Draft:
        """These cards of a pile, or with no `ids` all of it, join a player's; or with no player are left out."""
        if not pile.ids.issuperset(ids):
            raise Missing("no_card")
        if to and to == pile.owner:
            return self.draft
        staying, hands = pile.hand.only(lambda held: ids and held.id not in ids), dict[int, Hand | None]()
        going = pile.hand.only(lambda held: held.id in ids or not staying.cards)
        if pile.owner:
            hands[pile.owner.player.id] = staying if staying.cards else None
        if to:
            held = to.hand if to.hand and to.has_pile else going.holding((), ())
            hands[_dealt_in(to).player.id] = held.holding(held.cards + going.cards, held.possible + going.possible)
        return _waiting(self.with_piles(hands), less=[] if staying.cards else [pile])

    def _number_of(self, hand: Hand) -> int:
        numbers = Counter(self.carpet.piles.get(held.id, NO_PILE) for held in hand.cards)
        return max(numbers, key=lambda number: (number != NO_PILE, numbers[number]), default=NO_PILE)


def _dealt_in(entry: Entry) -> Entry:
    if entry.status == "out":
        raise Outdated("sitting_out", name=entry.player.name)
    return entry


def _waiting(draft: Draft, less: Sequence[Pile], more: Sequence[Pile] = ()) -> Draft:
    carpet = Layout(draft).carpet
    waiting = set(carpet.waiting) - {pile.number for pile in less if not pile.owner}
    waiting |= {pile.number for pile in more} - {NO_PILE}
    return replace(draft, carpet=replace(carpet, waiting=tuple(sorted(waiting))))
