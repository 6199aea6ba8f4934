"""A draft, and what it remembers of its taps, as JSON."""

import json
from functools import lru_cache
from typing import Any

import scoring
from scoring import Rules
from vision.results import Regrouping
from webapp.entry.draft import Carpet, Draft, Entry, TablePlayer
from webapp.entry.hand import CARDS, hand_from_dict, hand_to_json
from webapp.entry.revisions import TapLog, Undo

FORMAT = 1
_PLAIN = ("multiplier", "proposed", "clockwise", "based_on")
_FLAGS = ("status", "fouls", "told", "was_unseen", "benched")


def draft_to_json(draft: Draft) -> str:
    return hand_to_json(_to_dict(draft))


def draft_from_json(text: str) -> Draft:
    return _from_dict(json.loads(text))


def taps_to_json(taps: TapLog) -> str:
    return hand_to_json(vars(taps) | {"undo": taps.undo and vars(taps.undo) | {"before": _to_dict(taps.undo.before)}})


def taps_from_json(text: str) -> TapLog:
    data = json.loads(text)
    undo = data.get("undo") and Undo(**data["undo"] | {"before": _from_dict(data["undo"]["before"])})
    return TapLog(data.get("marks", {}), tuple(data.get("keys", ())), undo)


def _to_dict(draft: Draft) -> dict[str, object]:
    return {
        "format": FORMAT,
        **{key: getattr(draft, key) for key in (*_PLAIN, "tiplu", "carpet", "vouched")},
        "rules": scoring.rules_to_dict(draft.rules),
        "winner": draft.winner and draft.winner.uid,
        "dealer": draft.dealer and draft.dealer.uid,
        "entries": [
            {"uid": one.player.uid, "name": one.player.name}
            | {k: getattr(one, k) for k in (*_FLAGS, "hand", "earlier")}
            for one in draft.entries
        ],
    }


def _from_dict(data: dict[str, Any]) -> Draft:
    entries, carpet = tuple(map(_entry, data["entries"])), data.get("carpet") or {}
    players = {entry.player.uid: entry.player for entry in entries}
    return Draft(
        entries,
        _rules(json.dumps(data["rules"])),
        tiplu=CARDS.get(data["tiplu"]),
        winner=players.get(data["winner"]),
        dealer=players.get(data["dealer"]),
        carpet=_carpet(carpet) if carpet else None,
        vouched=tuple(data.get("vouched", ())),
        **{key: each[key] for each in (carpet, data) for key in _PLAIN if key in each},
    )


def _entry(data: dict[str, Any]) -> Entry:
    hand, earlier = (hand_from_dict(data[key]) if data.get(key) else None for key in ("hand", "earlier"))
    flags = {"told": data["status"] != "seen"} | {key: data[key] for key in _FLAGS if key in data}
    return Entry(TablePlayer.of(data["uid"], data["name"]), hand=hand, earlier=earlier, **flags)


def _carpet(data: dict[str, Any]) -> Carpet:
    return Carpet(
        found=hand_from_dict(data["found"]),
        piles={int(card_id): pile for card_id, pile in data["piles"].items()},
        bearings=tuple(data["bearings"]),
        regroupings=tuple(Regrouping(**each | {"cards": tuple(each["cards"])}) for each in data["regroupings"]),
        waiting=tuple(data.get("waiting", ())),
        answered=tuple(data.get("answered", ())),
    )


@lru_cache(maxsize=16)  # every tap asks, and checking them is slow on a phone
def _rules(text: str) -> Rules:
    return scoring.rules_from_dict(json.loads(text))
