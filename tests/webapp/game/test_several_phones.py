"""Several phones act at random from old pages, repeat their requests and undo."""

import random
from collections import Counter
from contextlib import closing
from dataclasses import replace
from decimal import Decimal

import pytest

import scoring
from scoring import Rules
from tests.webapp.game.pages import Page, facts, open_store
from webapp.game import counting, ledger
from webapp.game.actions import hand, history, players, settings
from webapp.game.actions import round as round_actions
from webapp.game.actions.undo import undo
from webapp.game.refusal import Overtaken, Refused
from webapp.store import log, rounds, tables

STEPS = 260


class RandomPhone(Page):
    def draw(self):
        super().draw()
        self.drafts = rounds.drafts(self.db, self.table)
        self.played = rounds.next_number(self.db, self.table) - 1
        self.rules = ledger.rules_for(self.db, self.table)
        self.entries = log.of_table(self.db, self.table, ["major", "draft"], 6)
        return self

    def choose(self, rng):
        """An action that this page offers, with its arguments."""
        player = rng.choice(self.table.players).id
        if rng.random() < 0.2:
            return undo, rng.choice(self.entries[: rng.choice([1, 6])]).id
        if self.drafts and rng.random() < 0.75:
            return self._in_draft(rng, rng.choice(self.drafts))
        number = rng.randint(1, max(self.played, 1))
        rule = rng.choice([{"seen_fee": rng.randint(0, 5)}, {"foul_paid": rng.choice(["same", "next"])}])
        wanted = settings.Settings("", Decimal(rng.choice(["1", "2.5"])), "Rs", replace(self.rules, **rule))
        return rng.choice(
            [
                *[(round_actions.start_round,)] * 5,
                *[(history.start_edit, number)] * 2,
                (rng.choice([history.remove_round, history.restore_round]), number),
                (settings.change_settings, wanted, rng.choice([None, number])),
                (players.rename_player, player, rng.choice("ABCDEF")),
                rng.choice([(players.add_player, rng.choice("ABCDEF")), (players.remove_player, player)]),
                rng.choice([(players.move_player, player, 1), (players.set_dealer, player)]),
                (players.set_resting, player, rng.random() < 0.2),
            ]
        )

    def _in_draft(self, rng, draft):
        player = rng.choice(draft.entries).player.id
        awaited = [one.player.id for one in draft.entries if one.player.name in counting.awaited(draft, self.rules)]
        if rng.random() < 0.6:  # the next thing that the round needs
            if awaited:
                return hand.type_maal, draft.id, awaited[0], rng.randint(0, 20)
            return (
                (round_actions.score_round, draft.id) if draft.winner else (round_actions.set_winner, draft.id, player)
            )
        return rng.choice(
            [
                (round_actions.set_winner, draft.id, player),
                (round_actions.set_status, draft.id, player, rng.choice(scoring.STATUSES)),
                (round_actions.set_fouls, draft.id, player, rng.randint(0, 2)),
                (round_actions.set_multiplier, draft.id, rng.randint(1, 2)),
                (hand.type_maal, draft.id, player, rng.randint(0, 20)),
                rng.choice([(round_actions.discard_round, draft.id), (hand.clear_hand, draft.id, player)]),
            ]
        )


def scored(db, table):
    """What each round that counts holds and comes to, by number, worked out afresh and without names."""
    played = [one for one in rounds.finished(db, table) if one.state == "scored"]
    kept = scoring.keep_ledger(counting.to_round(one, ledger.rules_for(db, table, one.number)) for one in played)
    ids = {player.name: player.id for player in table.players}
    return {
        one.number: (
            {ids[name]: net for name, net in entry.result.nets.items() if net},
            [(own.player.id, own.status, own.fouls, own.hand) for own in one.entries if own.status != "out"],
            table.rate_at(one.number),
        )
        for one, entry in zip(played, kept.entries, strict=True)
    }


def differences(before, after):
    """Each changed cell, or whole row where it came or went, with its two values."""
    found = {}
    for key in before.keys() | after.keys():
        old, new = before.get(key), after.get(key)
        if old and new:
            found |= {(key, column): (old[column], new[column]) for column in old if old[column] != new[column]}
        else:
            found[key, None] = (old, new)
    return found


def check_undo(db, made, change):
    """It reverses its action's changes. Besides, it may only close rounds that were merely opened."""
    _, footprint = log.by_id(db, log.latest_id(db))
    expected = {cell: (new, old) for cell, (old, new) in made[footprint.undoes[-1]].items()}
    closed = {key[1] for (key, column), (_, new) in change.items() if key[0] == "rounds" and column is None and not new}

    def beside_closed(cells):
        rounds_gone = ("rounds", "entries")
        return {cell: pair for cell, pair in cells.items() if cell[0][0] not in rounds_gone or cell[0][1] not in closed}

    if len(footprint.undoes) == 1:
        assert beside_closed(change) == beside_closed(expected)
    assert all(change[("rounds", one), None][0]["state"] != "removed" for one in closed)
    now = facts(db)
    for (key, column), (_, restored) in beside_closed(expected).items():
        assert (now[key][column] if column else now.get(key)) == restored


@pytest.mark.parametrize("seed", range(5))
def test_no_money_moves_unlogged_and_every_undo_is_exact(tmp_path, seed):
    rng, outcomes, made, sent = random.Random(seed), Counter(), {}, []
    with closing(open_store(tmp_path)) as db:
        secret = Page(db).start(["A", "B", "C"], rules=Rules(foul_paid="next")).secret
        phones = [RandomPhone(db, secret, f"phone-{number}") for number in range(3)]
        stored, results = facts(db), {}
        for _step in range(STEPS):
            phone, last_id = rng.choice(phones), log.latest_id(db)
            if rng.random() < 0.75:
                phone.draw()
            if sent and rng.random() < 0.08:
                action, sender, args, answer = rng.choice(sent)
                assert (action(db, sender, *args), facts(db), log.latest_id(db)) == (answer, stored, last_id)
                outcomes["repeated"] += 1
                continue
            (action, *args), sender = phone.choose(rng), phone.sender()
            try:
                sent.append((action, sender, args, action(db, sender, *args)))
            except (Refused, Overtaken) as refusal:
                assert (facts(db), log.latest_id(db)) == (stored, last_id)
                if isinstance(refusal, Overtaken):
                    assert log.by_id(db, refusal.by.id)[1].tab != phone.tab
                outcomes[type(refusal).__name__] += 1
                continue

            logged, _ = log.by_id(db, log.latest_id(db))
            table = tables.by_secret(db, secret)
            before, stored = stored, facts(db)
            made[logged.id] = differences(before, stored)
            assert bool(made[logged.id]) == (logged.weight != "none")
            if action is undo and made[logged.id]:
                check_undo(db, made, made[logged.id])
            outcomes[logged.kind] += logged.weight != "none"

            earlier, results = results, scored(db, table)
            assert all(sum(nets.values()) == 0 for nets, *_ in results.values())
            for number in earlier.keys() | results.keys():
                if earlier.get(number) != results.get(number):
                    assert logged.weight == "major"
                    assert logged.rounds[0] <= number <= logged.rounds[1]
            totals = ledger.totals(db, table)
            for player in table.players:
                was, now = (
                    sum(nets.get(player.id, 0) * rate for nets, _, rate in one.values()) for one in (earlier, results)
                )
                assert totals.money[player.name] == now
                assert (logged.moved[player.name].money if player.name in logged.moved else 0) == now - was
            assert len({scoring.fold(player.name) for player in table.players}) == len(table.players) >= 2
    assert all(outcomes[kind] for kind in ("score_round", "undo", "repeated", "Overtaken")), outcomes
