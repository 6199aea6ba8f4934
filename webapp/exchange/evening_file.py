"""An evening as one JSON file, out and back in. Photos stay behind."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

import scoring
from scoring import Rules
from webapp.game import counting, dealing, ledger, names
from webapp.game.action import Change, action
from webapp.game.actions.evening import create_table
from webapp.game.actions.settings import Settings
from webapp.game.refusal import Refused
from webapp.records.hand import MAX_CARDS, Hand
from webapp.records.table import Entry, Table, TablePlayer, TableRound, in_force
from webapp.store import rounds, tables
from webapp.web.context import db
from webapp.web.refusal import Refusal
from webapp.words import actions, wording
from webapp.words.i18n import _

FORMAT = "marriage-evening"
VERSION = 1
MAX_BYTES = 10_000_000

_KEYS = ("format", "version", "name", "day", "rate", "currency", "ended", "players", "rules", "rounds")

Value = TypeVar("Value")


@dataclass(frozen=True)
class FileRound:
    round: scoring.Round
    edited: bool
    removed: bool


@dataclass(frozen=True)
class EveningFile:
    """`players` maps each name, in seat order, to whether they are sitting out."""

    name: str
    day: date
    rate: Decimal
    currency: str
    ended: bool
    players: dict[str, bool]
    rules: Rules
    rounds: list[FileRound]


def export(table: Table) -> str:
    changes = tables.rule_changes(db(), table)
    data = {
        "format": FORMAT,
        "version": VERSION,
        "name": table.name,
        "day": table.day.isoformat(),
        "rate": str(table.rate),
        "currency": table.currency,
        "ended": table.ended,
        "players": [{"name": player.name, "sitting_out": player.resting} for player in table.players],
        "rules": asdict(changes[max(changes)]),
        "rounds": [_round_data(stored, in_force(changes, stored.number)) for stored in rounds.finished(db(), table)],
    }
    return json.dumps(data, ensure_ascii=False, indent=1)


def parse(content: bytes, file_name: str) -> EveningFile:
    """Raises `Refusal`, naming the file and the place in it."""
    with _at(file_name):
        data = _json(content)
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise Refusal(_("this is not an evening exported from Marriage Scorer."))
        if scoring.whole_number(data.get("version")) != VERSION:
            message = _(
                "its version is {found}, but this program reads version {n}.", found=data.get("version"), n=VERSION
            )
            raise Refusal(message)
        _only(data, _KEYS)
        seats = [_only(seat, ("name", "sitting_out")) for seat in _get(data, "players", list)]
        seated = names.player_names([_get(seat, "name", str) for seat in seats])
        return EveningFile(
            name=names.short_text(_get(data, "name", str, ""), names.MAX_TITLE),
            day=_day(_get(data, "day", str)),
            rate=scoring.parse_rate(str(data.get("rate", ""))),
            currency=names.short_text(_get(data, "currency", str, ""), names.MAX_CURRENCY),
            ended=_get(data, "ended", bool, False),
            players={name: _get(seat, "sitting_out", bool, False) for name, seat in zip(seated, seats, strict=True)},
            rules=scoring.rules_from_dict(_get(data, "rules", dict)),
            rounds=[_file_round(one, number, seated) for number, one in enumerate(_get(data, "rounds", list), 1)],
        )


@action(final=True)
def import_evening(change: Change, evening: EveningFile) -> str:
    """Gives the new table's secret."""
    db = change.db
    table = create_table(change, Settings(evening.name, evening.rate, evening.currency, evening.rules), evening.day)
    players = {scoring.fold(name): tables.add_player(db, table, name, out) for name, out in evening.players.items()}
    for number, played in enumerate(evening.rounds, 1):
        rounds.insert(db, table, _stored_round(played, number, players))
    every_rules = [*(played.round.rules for played in evening.rounds), evening.rules]
    tables.set_rule_changes(db, table, dict(enumerate(every_rules, 1)))
    tables.save(db, replace(table, ended=evening.ended))
    dealing.fill_in(db, change.table)
    ledger.rebuild(db, change.table)
    return table.secret


def _round_data(stored: TableRound, rules: Rules) -> dict[str, Any]:
    # The rules are spelt out, so that the file means the same if a preset ever changes.
    round_ = scoring.round_to_dict(counting.to_round(stored, rules)) | {"rules": asdict(rules)}
    return {"edited": stored.edited, "removed": stored.state == "removed", "round": round_}


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except scoring.InputError as error:
        raise Refusal(f"{place}: {wording.faults(error)}") from error
    except Refused as refused:
        raise Refusal(f"{place}: {actions.refusal(refused)}") from refused
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal.message}") from refusal


def _json(content: bytes) -> object:
    if len(content) > MAX_BYTES:
        raise Refusal(_("the file is over {n} MB. Send a smaller one.", n=MAX_BYTES // 1_000_000))
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Refusal(
            _("not valid JSON at line {line}, column {column}.", line=error.lineno, column=error.colno)
        ) from error
    except UnicodeDecodeError as error:
        raise Refusal(_("this is not Unicode text. Save it as UTF-8.")) from error
    except (RecursionError, ValueError) as error:
        raise Refusal(_("this is not an evening exported from Marriage Scorer.")) from error


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if repeated := [key for key, count in Counter(key for key, _value in pairs).items() if count > 1]:
        raise Refusal(_("“{key}” is given twice.", key=ascii(repeated[0][:30]).strip("'")))
    return dict(pairs)


def _only(data: object, keys: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(data, dict) or not set(data) <= set(keys):
        raise Refusal(_("expected an object with only these keys: {keys}.", keys=", ".join(keys)))
    return data


def _get(data: Mapping[str, object], key: str, kind: type[Value], default: Value | None = None) -> Value:
    value = default if data.get(key) is None else data[key]
    if not isinstance(value, kind):
        raise Refusal(_("“{key}” is missing or of the wrong kind.", key=key))
    return value


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError as error:
        raise Refusal(_("the day must be written like 2026-10-21.")) from error


def _file_round(data: object, number: int, seated: list[str]) -> FileRound:
    with _at(_("Round {n}", n=number)):
        entry = _only(data, ("edited", "removed", "round"))
        round_ = scoring.round_from_dict(_get(entry, "round", dict))
        for player in round_.players:
            if scoring.fold(player.name) not in map(scoring.fold, seated):
                raise Refusal(_("{name} is not among the evening's players.", name=player.name[: names.MAX_NAME]))
        played = FileRound(round_, _get(entry, "edited", bool, False), _get(entry, "removed", bool, False))
        _check_nothing_is_lost(played)
        return played


def _check_nothing_is_lost(played: FileRound) -> None:
    """A round file can say things that a table cannot store; those must not quietly change the money."""
    round_ = played.round
    seats = {
        scoring.fold(player.name): TablePlayer(seat, player.name, False) for seat, player in enumerate(round_.players)
    }
    fits = all(len(player.cards or ()) <= MAX_CARDS for player in round_.players)
    if not fits or _nets(counting.to_round(_stored_round(played, 1, seats), round_.rules)) != _nets(round_):
        raise Refusal(_("it lists carried fouls, or a hand that cannot be entered on this page."))


def _nets(round_: scoring.Round) -> dict[str, int]:
    return scoring.score_round(round_).nets


def _stored_round(played: FileRound, number: int, players: Mapping[str, TablePlayer]) -> TableRound:
    round_ = played.round
    return TableRound(
        number=number,
        state="removed" if played.removed else "scored",
        entries=tuple(
            Entry(players[scoring.fold(player.name)], player.status, player.fouls, _hand(player))
            for player in round_.players
        ),
        tiplu=round_.tiplu,
        winner=players[scoring.fold(round_.winner)],
        multiplier=round_.multiplier,
        edited=played.edited,
    )


def _hand(player: scoring.Player) -> Hand | None:
    if player.cards is None:
        return None if player.maal is None else Hand("typed", maal=player.maal, confirmed=True)
    shown = {card: card in player.shown_tunnelas for card, copies in Counter(player.cards).items() if copies >= 3}
    hand = Hand("tapped").with_added(*player.cards)
    return replace(hand, shown=shown, laid_marriages=player.laid_marriages, confirmed=True)
