"""A run of teaching as its table sees it, and the file that lets it outlast the server."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from vision.training.cutting.faults import Fault

FORMAT = 1

State = Literal["running", "taught", "failed", "stopped", "interrupted"]


@dataclass(frozen=True)
class Run:
    """`key` is that of the form that started it. A run that failed with no `faults` died without saying why."""

    key: str
    name: str
    from_photos: bool
    state: State = "running"
    told: bool = False
    """Whether the table has heard how it ended."""
    stage: str = "checking"
    percent: int = 0
    seconds_left: int | None = None
    result: dict[str, Any] | None = None
    faults: tuple[Fault, ...] = ()

    def after(self, event: dict[str, Any]) -> Self:
        """`event` is a line that `vision.training.teaching` printed."""
        if event["event"] == "progress":
            percent = int(event["done"] * 100)
            return replace(self, stage=event["stage"], percent=percent, seconds_left=event["seconds_left"])
        if event["event"] == "error":
            return replace(self, faults=_faults(event["faults"]))
        return replace(self, result=event)


def _faults(listed: list[dict[str, Any]]) -> tuple[Fault, ...]:
    return tuple(Fault(fault["code"], fault["values"]) for fault in listed)


def save(folder: Path, table_id: int, run: Run) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / f"{table_id}.new"
    draft.write_text(json.dumps({"format": FORMAT, **asdict(run)}))
    draft.replace(folder / f"{table_id}.json")


def remove(folder: Path, table_id: int) -> None:
    (folder / f"{table_id}.json").unlink(missing_ok=True)


def load_all(folder: Path) -> dict[int, Run]:
    """By table. A file that cannot be read is passed over: the deck itself is stored elsewhere."""
    runs = {}
    for path in folder.glob("*.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = dict(json.loads(path.read_bytes()))
            if stored.pop("format") == FORMAT:
                faults = _faults(stored.pop("faults"))
                runs[int(path.stem)] = Run(**stored, faults=faults)
    return runs
