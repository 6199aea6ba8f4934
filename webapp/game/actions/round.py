"""The round being entered: its tiplu, its winner, each player's status and fouls, and scoring it."""

from dataclasses import replace

import scoring
from scoring import Status
from webapp.game import counting, dealing, ledger, parts
from webapp.game.action import Change, action
from webapp.game.drafts import draft, entry_in
from webapp.game.refusal import Outdated, Refused
from webapp.records.table import Entry, TableRound
from webapp.store import rounds, tables

MAX_FOULS = 9
MAX_MULTIPLIER = 4


@action("incidental")
def start_round(change: Change) -> int:
    """Gives the open round's id."""
    db, table = change.db, change.table
    if open_round := rounds.open_one(db, table):
        return open_round.id
    entries = tuple(Entry(player, "out" if player.resting else "seen") for player in table.players)
    round_ = TableRound(rounds.next_number(db, table), "open", entries, dealer=dealing.dealer_now(db, table))
    tables.save(db, replace(table, dealer_id=None))
    change.depends_on(*parts.of_players(table, "resting"), *parts.of_players(table, "seat"))
    change.note(n=round_.number)
    return rounds.insert(db, table, round_)


@action("draft")
def set_tiplu(change: Change, round_id: int, tiplu: scoring.Card) -> None:
    if tiplu.is_printed_joker:
        raise Refused("joker_tiplu")
    round_ = draft(change.db, change.table, round_id)
    rounds.save(change.db, replace(round_, tiplu=tiplu))
    if round_.tiplu not in (None, tiplu):
        for entry in round_.entries:
            rounds.save_entry(change.db, round_id, counting.unconfirmed(entry, "tiplu"))
    change.note(n=round_.number, old_card=str(round_.tiplu or ""), card=str(tiplu))


@action("draft")
def set_winner(change: Change, round_id: int, player_id: int) -> None:
    round_ = draft(change.db, change.table, round_id)
    name_winner(change, round_, entry_in(round_, player_id))
    change.note(
        n=round_.number, old=round_.winner.name if round_.winner else "", name=entry_in(round_, player_id).player.name
    )


def name_winner(change: Change, round_: TableRound, winner: Entry) -> None:
    """Nobody wins unseen; but one who was named by mistake is unseen again."""
    if winner.status == "out":
        raise Outdated("sitting_out", name=winner.player.name)
    for entry in round_.entries:
        if entry.player == winner.player and entry.status == "unseen":
            rounds.save_entry(change.db, round_.id, replace(entry, status="seen", was_unseen=True))
        elif entry.player != winner.player and entry.was_unseen:
            rounds.save_entry(change.db, round_.id, replace(entry, status="unseen", was_unseen=False))
    rounds.save(change.db, replace(round_, winner=winner.player))
    change.depends_on(parts.of_entry(round_, winner.player, "status"))


@action("draft")
def set_multiplier(change: Change, round_id: int, multiplier: int) -> None:
    round_ = draft(change.db, change.table, round_id)
    rounds.save(change.db, replace(round_, multiplier=multiplier))
    change.note(n=round_.number, old=round_.multiplier, new=multiplier)


@action("draft")
def set_status(change: Change, round_id: int, player_id: int, status: Status) -> None:
    round_ = draft(change.db, change.table, round_id)
    entry = entry_in(round_, player_id)
    rounds.save_entry(change.db, round_id, replace(entry, status=status, was_unseen=False))
    if entry.player == round_.winner and status in ("unseen", "out"):
        rounds.save(change.db, replace(round_, winner=None))
    change.note(n=round_.number, name=entry.player.name, old_status=entry.status, status=status)


@action("draft")
def set_fouls(change: Change, round_id: int, player_id: int, fouls: int) -> None:
    round_ = draft(change.db, change.table, round_id)
    entry = entry_in(round_, player_id)
    rounds.save_entry(change.db, round_id, replace(entry, fouls=fouls))
    change.note(n=round_.number, name=entry.player.name, old=entry.fouls, new=fouls)


@action()
def score_round(change: Change, round_id: int) -> int:
    """Scores the open round, or saves an edit. Gives its number."""
    round_ = rounds.by_id(change.db, change.table, round_id)
    if round_ is None:
        raise Outdated("discarded")
    if round_.is_draft:  # otherwise another phone has just scored it
        finish(change, round_)
    return round_.number


def finish(change: Change, round_: TableRound) -> None:
    db, table = change.db, change.table
    rules = ledger.rules_for(db, table, round_.number)
    if obstacle := counting.obstacle(round_, rules):
        raise obstacle
    change.depends_on(*parts.whole_round(round_), parts.rules(table))
    change.note(n=round_.number, name=round_.winner.name if round_.winner else "")
    scored = replace(round_, state="scored", dealer=dealing.dealer_of(round_))
    original = rounds.finished_one(db, table, round_.number)
    if original is None:
        rounds.save(db, scored)
    elif not (edits := _edits(original, scored, rules)):
        rounds.delete(db, round_.id)
        change.kind, change.weight = "discard_edit", "draft"
    else:
        rounds.set_state(db, original.id, "replaced")
        rounds.save(db, replace(scored, edited=True, replaces=original.id))
        change.kind = "save_edit"
        change.note(edits=edits)


@action()
def discard_round(change: Change, round_id: int) -> None:
    if rounds.by_id(change.db, change.table, round_id):
        round_ = draft(change.db, change.table, round_id)
        rounds.delete(change.db, round_id)
        change.note(n=round_.number)
        if round_.state == "editing":
            change.kind = "discard_edit"


def _edits(old: TableRound, new: TableRound, rules: scoring.Rules) -> list[list[object]]:
    """Each difference, as what, whose, before and after. Listing a late joiner as out is none."""
    pairs: list[tuple[str, str, object, object]] = [
        ("winner", "", old.winner and old.winner.name, new.winner and new.winner.name),
        ("dealer", "", old.dealer and old.dealer.name, new.dealer and new.dealer.name),
        ("tiplu", "", str(old.tiplu or ""), str(new.tiplu or "")),
        ("multiplier", "", old.multiplier, new.multiplier),
    ]
    recounted: list[list[object]] = []
    for after in new.entries:
        before, name = old.entry(after.player.id) or Entry(after.player, "out"), after.player.name
        pairs += [("status", name, before.status, after.status), ("fouls", name, before.fouls, after.fouls)]
        if before.hand != after.hand:
            recounted.append(["maal", name, counting.maal(before, old, rules), counting.maal(after, new, rules)])
    return [*(list(pair) for pair in pairs if pair[2] != pair[3]), *recounted]
