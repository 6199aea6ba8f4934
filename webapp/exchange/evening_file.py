"""An evening as JSON, out and back in."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any, get_args

import scoring
from scoring.formats.amounts import parse_amount
from webapp.exchange import fields, history
from webapp.exchange.fields import get
from webapp.game import copying, counting, names
from webapp.records.copies import EveningCopy, RoundCopy
from webapp.records.hand import MAX_CARDS
from webapp.records.table import FoulRuling, TablePlayer
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

FORMAT = "marriage-evening"
VERSION = 1

_KEYS = ("format", "version", "name", "day", "rate", "currency", "ended", "players", "rules", "rounds")
_OPTIONAL_KEYS = ("id", "coin", "next_dealer", "payments", "log")
_MOST_FOULS = 1_000_000
_MOST_POINTS = 10**13
"""In one round, so that an evening's totals fit SQLite's integers."""

Seated = Callable[[str], str]


def to_data(evening: EveningCopy) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": evening.uid,
        "name": evening.name,
        "day": evening.day.isoformat(),
        "rate": f"{evening.rate:f}",
        "currency": evening.currency,
        "coin": f"{evening.coin:f}",
        "ended": evening.ended,
        "players": [_player_data(player) for player in evening.players],
        "next_dealer": evening.next_dealer,
        "rules": asdict(evening.rules),
        "rounds": [_round_data(copy) for copy in evening.rounds],
        "payments": [history.payment_data(payment) for payment in evening.payments],
        "log": [history.logged_data(logged) for logged in evening.log],
    }


def from_data(data: object) -> EveningCopy:
    """For use within `fields.at`."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Refusal(_("this is not an evening or a book exported from Marriage Scorer."))
    fields.check_version(data, VERSION)
    fields.only(data, *_KEYS, *_OPTIONAL_KEYS)
    players = _players(get(data, "players", list))
    spellings = {scoring.fold(player.name): player.name for player in players}

    def seated(name: str) -> str:
        if scoring.fold(name) not in spellings:
            raise Refusal(
                _("{name} is not among the evening's players.", name=names.short_text(name[: names.MAX_NAME], 99))
            )
        return spellings[scoring.fold(name)]

    rate = scoring.parse_rate(str(data.get("rate", "")))
    played = [_round(one, number, rate, seated) for number, one in enumerate(get(data, "rounds", list), 1)]
    fields.check_distinct([one.uid for one in played])
    return EveningCopy(
        uid=fields.uid(data),
        name=names.short_text(get(data, "name", str, ""), names.MAX_TITLE),
        day=fields.day(get(data, "day", str)),
        rate=rate,
        currency=names.short_text(get(data, "currency", str, ""), names.MAX_CURRENCY),
        coin=parse_amount(str(data.get("coin") or 0)),
        ended=get(data, "ended", bool, False),
        players=players,
        next_dealer=seated(dealer) if (dealer := get(data, "next_dealer", str, "")) else None,
        rules=scoring.rules_from_dict(get(data, "rules", dict)),
        rounds=played,
        payments=history.payments_in(data, seated),
        log=history.log_in(data),
    )


def _player_data(player: TablePlayer) -> dict[str, Any]:
    brought = {"fouls_brought": player.fouls_brought, "fouls_from": player.fouls_from} if player.fouls_brought else {}
    return {"id": player.uid, "name": player.name, "sitting_out": player.resting, **brought}


def _round_data(copy: RoundCopy) -> dict[str, Any]:
    rare = {"unasked": copy.unasked, "foul_rulings": copy.foul_rulings}
    return {
        "id": copy.uid,
        "edited": copy.edited,
        "removed": copy.removed,
        "dealer": copy.dealer,
        "rate": f"{copy.rate:f}",
        **{key: value for key, value in rare.items() if value},
        # The rules are spelt out, so that the file means the same if a preset ever changes.
        "round": scoring.round_to_dict(copy.round) | {"rules": asdict(copy.round.rules)},
    }


def _players(entries: list[object]) -> list[TablePlayer]:
    seats = [fields.only(seat, "id", "name", "sitting_out", "fouls_brought", "fouls_from") for seat in entries]
    players = [
        TablePlayer(
            id=place,
            uid=fields.uid(seat),
            name=name,
            resting=get(seat, "sitting_out", bool, False),
            fouls_brought=fields.count(seat.get("fouls_brought") or 0, "fouls_brought", _MOST_FOULS),
            fouls_from=names.short_text(get(seat, "fouls_from", str, ""), 64),
        )
        for place, (seat, name) in enumerate(
            zip(seats, names.player_names([get(one, "name", str) for one in seats]), strict=True)
        )
    ]
    fields.check_distinct([player.uid for player in players])
    return players


def _round(data: object, number: int, rate: Decimal, seated: Seated) -> RoundCopy:
    with fields.at(_("Round {n}", n=number)):
        entry = fields.only(data, "id", "edited", "removed", "dealer", "rate", "unasked", "foul_rulings", "round")
        written = scoring.round_from_dict(get(entry, "round", dict))
        players = tuple(replace(player, name=seated(player.name)) for player in written.players)
        copy = RoundCopy(
            uid=fields.uid(entry),
            round=replace(written, players=players, winner=seated(written.winner)),
            rate=rate if entry.get("rate") is None else scoring.parse_rate(str(entry["rate"])),
            dealer=seated(dealer) if (dealer := get(entry, "dealer", str, "")) else None,
            edited=get(entry, "edited", bool, False),
            removed=get(entry, "removed", bool, False),
            unasked=tuple(seated(str(name)) for name in get(entry, "unasked", list, [])),
            foul_rulings=_rulings(get(entry, "foul_rulings", dict, {}), seated),
        )
        _check_nothing_is_lost(copy)
        return copy


def _rulings(data: Mapping[str, Any], seated: Seated) -> dict[str, FoulRuling]:
    if any(ruling not in get_args(FoulRuling) for ruling in data.values()):
        raise fields.wrong("foul_rulings")
    return {seated(name): ruling for name, ruling in data.items()}


def _check_nothing_is_lost(copy: RoundCopy) -> None:
    """A round file can say things that a table cannot store; those must not quietly change the money."""
    round_ = copy.round
    seats = {player.name: TablePlayer(seat, player.name) for seat, player in enumerate(round_.players)}
    fits, nets = all(len(player.cards or ()) <= MAX_CARDS for player in round_.players), _nets(round_)
    if max(map(abs, nets.values())) > _MOST_POINTS:
        raise Refusal(_("someone wins or loses more than {n} points in it.", n=_MOST_POINTS))
    if not fits or _nets(counting.to_round(copying.as_stored(copy, 1, seats), round_.rules)) != nets:
        raise Refusal(_("it lists carried fouls, or a hand that cannot be entered on this page."))


def _nets(round_: scoring.Round) -> dict[str, int]:
    return scoring.score_round(round_).nets
