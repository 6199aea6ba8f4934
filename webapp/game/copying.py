"""Between what is stored and the copies that travel."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import scoring
from scoring import Rules
from webapp.game import counting
from webapp.records.book import Book
from webapp.records.copies import BookCopy, EveningCopy, RoundCopy
from webapp.records.hand import Hand
from webapp.records.table import Entry, Table, TablePlayer, TableRound, in_force
from webapp.store import log, payments, rounds, tables
from webapp.store.database import Db


def of_evening(db: Db, table: Table) -> EveningCopy:
    changes, chosen = tables.rule_changes(db, table), table.player(table.dealer_id)
    return EveningCopy(
        uid=table.uid,
        name=table.name,
        day=table.day,
        rate=table.rate,
        currency=table.currency,
        coin=table.coin,
        ended=table.ended,
        players=table.players,
        next_dealer=chosen.name if chosen else None,
        rules=changes[max(changes)],
        rounds=[_of_round(table, one, in_force(changes, one.number)) for one in rounds.finished(db, table)],
        payments=payments.of_table(db, table),
        log=log.of_table(db, table, ["major"])[::-1],
    )


def of_book(db: Db, book: Book) -> BookCopy:
    evenings = [of_evening(db, table) for table in reversed(tables.in_book(db, book.id))]
    own_log = log.of_book(db, book.id, ["major"])[::-1]
    return BookCopy(book.uid, book.name, book.merges, evenings, payments.over_book(db, book), own_log)


def as_stored(copy: RoundCopy, number: int, players: Mapping[str, TablePlayer]) -> TableRound:
    """`players` are by the names that the copy uses."""
    round_ = copy.round
    entries = tuple(
        Entry(
            players[one.name],
            one.status,
            one.fouls,
            _hand(one, unasked=one.name in copy.unasked),
            foul_ruling=copy.foul_rulings.get(one.name, ""),
        )
        for one in round_.players
    )
    return TableRound(
        uid=copy.uid,
        number=number,
        state="removed" if copy.removed else "scored",
        entries=entries,
        tiplu=round_.tiplu,
        winner=players[round_.winner],
        multiplier=round_.multiplier,
        dealer=players.get(copy.dealer or ""),
        edited=copy.edited,
    )


def _of_round(table: Table, round_: TableRound, rules: Rules) -> RoundCopy:
    awaited = counting.awaited(round_, rules)
    played = counting.to_round(round_, rules)
    return RoundCopy(
        uid=round_.uid,
        round=replace(played, players=tuple(replace(one, photo=None) for one in played.players)),
        rate=table.rate_at(round_.number),
        dealer=round_.dealer.name if round_.dealer else None,
        edited=round_.edited,
        removed=round_.state == "removed",
        unasked=tuple(entry.player.name for entry in round_.entries if entry.hand and entry.player.name in awaited),
        foul_rulings={entry.player.name: entry.foul_ruling for entry in round_.entries if entry.foul_ruling},
    )


def _hand(player: scoring.Player, unasked: bool) -> Hand | None:
    if player.cards is None:
        return None if player.maal is None else Hand("typed", maal=player.maal, confirmed=True)
    shown = {card: card in player.shown_tunnelas for card, copies in Counter(player.cards).items() if copies >= 3}
    hand = Hand("tapped", asked=() if unasked else None).with_added(*player.cards)
    return replace(hand, shown=shown, laid_marriages=player.laid_marriages, confirmed=True)
