"""Compares readings with a folder's labels."""

import json
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scoring import parse_cards
from vision.results import Reading

_LARGEST_LABELS = 20_000_000


class LabelError(ValueError):
    """A labels file that cannot be used."""


@dataclass(frozen=True)
class Case:
    set: str
    photo: Path
    cards: Counter[str]
    optional: Counter[str]
    expect: int | None


@dataclass(frozen=True)
class Outcome:
    case: Case
    reading: Reading
    seconds: float

    def _unlabelled(self, names: list[str]) -> Counter[str]:
        return Counter(names) - self.case.cards - self.case.optional

    @property
    def missed(self) -> Counter[str]:
        return self.case.cards - Counter(card.card for card in self.reading.cards)

    @property
    def extra(self) -> Counter[str]:
        return self._unlabelled([card.card for card in self.reading.cards])

    @property
    def sure_but_wrong(self) -> Counter[str]:
        return self._unlabelled([card.card for card in self.reading.cards if not card.doubtful])

    @property
    def exact(self) -> bool:
        return not self.missed and not self.extra


def _names(record: dict[str, object], key: str) -> Counter[str]:
    cards = record.get(key, [])
    if not isinstance(cards, list | str):
        raise ValueError(f'"{key}" must be a list of cards')
    return Counter(map(str, parse_cards(cards if isinstance(cards, str) else " ".join(map(str, cards)))))


def _case(line: str, folder: Path) -> Case:
    record = json.loads(line)
    if not isinstance(record, dict) or not isinstance(record.get("photo"), str) or "cards" not in record:
        raise ValueError('each line must be an object with "photo" and "cards"')
    if unknown := record.keys() - {"set", "photo", "cards", "optional", "expect"}:
        raise ValueError(f"unknown key {', '.join(sorted(unknown))}")
    expect = record.get("expect")
    if expect is not None and (type(expect) is not int or expect < 1):
        raise ValueError('"expect" must be a whole number above 0')
    photo = folder / record["photo"].replace("\\", "/")
    return Case(str(record.get("set") or "photos"), photo, _names(record, "cards"), _names(record, "optional"), expect)


def load_cases(labels: Path) -> list[Case]:
    """`labels` is a JSON Lines file, or a folder that holds `labels.jsonl`."""
    path = labels / "labels.jsonl" if labels.is_dir() else labels
    try:
        if path.stat().st_size > _LARGEST_LABELS:
            raise LabelError(f"{path}: over {_LARGEST_LABELS // 10**6} MB")
        data = path.read_bytes()
        lines = data.decode(json.detect_encoding(data)).splitlines()
    except OSError as error:
        raise LabelError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise LabelError(f"{path}: not UTF-8 or UTF-16 text") from error
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            cases += [_case(line, path.parent)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise LabelError(f"{path}, line {number}: not a whole JSON object ({error.msg})") from error
        except (ValueError, RecursionError) as error:
            raise LabelError(f"{path}, line {number}: {error}") from error
    if not cases:
        raise LabelError(f"{path}: names no photos")
    return cases


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Recall and precision count physical cards; `doubtful` and `sure_but_wrong` are shares of the cards read."""
    read = [card for outcome in outcomes for card in outcome.reading.cards]
    labelled = sum(outcome.case.cards.total() for outcome in outcomes)
    return {
        "photos": len(outcomes),
        "cards": labelled,
        "exact": sum(outcome.exact for outcome in outcomes) / len(outcomes),
        "recall": 1 - sum(outcome.missed.total() for outcome in outcomes) / max(labelled, 1),
        "precision": 1 - sum(outcome.extra.total() for outcome in outcomes) / max(len(read), 1),
        "doubtful": sum(card.doubtful for card in read) / max(len(read), 1),
        "sure_but_wrong": sum(outcome.sure_but_wrong.total() for outcome in outcomes) / max(len(read), 1),
        "seconds": statistics.median(outcome.seconds for outcome in outcomes),
    }
