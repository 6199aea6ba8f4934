"""A round to and from plain data, as in a round file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from scoring.cards import Card, spell
from scoring.checks.faults import round_faults
from scoring.checks.findings import Finding, InputError, quoted
from scoring.formats.fields import Fields
from scoring.formats.rules import read_rules, rules_to_dict
from scoring.rounds import STATUSES, Player, Round
from scoring.rules import STANDARD
from scoring.text import fold

PhotoReader = Callable[[Player], tuple[Card, ...] | None]
"""Gives the cards in a player's photo, or None if it cannot be read."""

_ROUND_KEYS = ("tiplu", "winner", "multiplier", "rules", "players")
_HAND_KEYS = ("photo", "cards", "maal")
_COUNT_KEYS = ("laid_marriages", "fouls", "carried_fouls")
_PLAYER_KEYS = ("name", "status", *_HAND_KEYS, "shown_tunnelas", *_COUNT_KEYS)

Echo = tuple[str, str | None]
"""The code and player of a fault that would only repeat another, such as "no tiplu" after a misspelt one."""


def round_from_dict(data: object, read_photo: PhotoReader | None = None) -> Round:
    """A round that can be scored. Otherwise raises `InputError` with every fault, of form and of substance."""
    return read_round(data, lambda player, _: read_photo(player) if read_photo else player.cards)


def read_round(data: object, read_photo: Callable[[Player, Round], tuple[Card, ...] | None]) -> Round:
    """As `round_from_dict`, but whoever reads a photo also sees the round, for its winner and its packs."""
    if not isinstance(data, Mapping):
        raise InputError([Finding("not_an_object", {"key": "A round", "value": quoted(data)})])
    fields = Fields(data, _ROUND_KEYS)
    fields.require("winner", "players")
    tiplu, winner, multiplier = fields.card("tiplu"), fields.text("winner"), fields.number("multiplier")
    rules, rule_faults = read_rules(fields.raw("rules")) if "rules" in fields else (STANDARD, [])
    entries = fields.entries("players")
    faults = [*fields.faults, *rule_faults]

    players = []
    for seat, entry in enumerate(entries or (), 1):
        player, player_faults = _read_player(entry, f"player {seat}")
        players.append(player)
        faults += player_faults

    names = {fold(player.name): player.name for player in reversed(players)}
    winner = names.get(fold(winner or ""), winner)
    round_ = Round(tuple(players), winner or "", tiplu, rules, 1 if multiplier is None else multiplier)
    read = (replace(one, cards=read_photo(one, round_)) if one.photo and one.dealt_in else one for one in players)
    round_ = replace(round_, players=tuple(read))
    echoes = set(_echoes(faults))
    faults += [fault for fault in round_faults(round_) if (fault.code, fault.player) not in echoes]
    if faults:
        raise InputError(faults)
    return round_


def round_to_dict(round_: Round) -> dict[str, Any]:
    """A photographed hand is written as the cards that were read, so the data stands without the picture."""
    data = {
        "tiplu": str(round_.tiplu) if round_.tiplu else None,
        "winner": round_.winner,
        "multiplier": round_.multiplier,
        "rules": rules_to_dict(round_.rules),
        "players": [_player_to_dict(player) for player in round_.players],
    }
    return _present(data)


def _read_player(data: object, placeholder: str) -> tuple[Player, list[Finding]]:
    """What is at fault gets a harmless stand-in, so that the rest of the round can still be checked."""
    if not isinstance(data, Mapping):
        fault = Finding("not_an_object", {"key": "A player", "value": quoted(data)}, placeholder)
        return Player(placeholder, "seen"), [fault]
    fields = Fields(data, _PLAYER_KEYS)
    fields.require("name", "status")
    if len(given := [key for key in _HAND_KEYS if key in fields]) > 1:
        fields.fault("hand_given_twice", keys=", ".join(given))
    player = Player(
        name=fields.text("name") or placeholder,
        status=fields.choice("status", STATUSES) or "seen",
        cards=fields.cards("cards"),
        maal=fields.number("maal"),
        photo=fields.text("photo"),
        shown_tunnelas=fields.cards("shown_tunnelas") or (),
        laid_marriages=fields.number("laid_marriages") or 0,
        fouls=fields.number("fouls") or 0,
        carried_fouls=fields.number("carried_fouls") or 0,
    )
    return player, [replace(fault, player=player.name) for fault in fields.faults]


def _echoes(faults: list[Finding]) -> Iterator[Echo]:
    for fault in faults:
        yield fault.code, fault.player
        key = fault.values.get("key")
        if key in ("winner", "players", "name"):
            yield "winner_unknown", None
        if key == "players":
            yield "too_few_players", None
        if key == "tiplu":
            yield "tiplu_missing", None
        if key in ("cards", "photo"):
            yield from (("tunnela_not_held", fault.player), ("marriage_not_held", fault.player))


def _player_to_dict(player: Player) -> dict[str, Any]:
    data = {
        "name": player.name,
        "status": player.status,
        "photo": player.photo if player.cards is None else None,
        "cards": None if player.cards is None else spell(player.cards),
        "maal": player.maal,
        "shown_tunnelas": [str(card) for card in player.shown_tunnelas] or None,
        **{key: getattr(player, key) or None for key in _COUNT_KEYS},
    }
    return _present(data)


def _present(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value is not None}
