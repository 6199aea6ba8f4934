"""Teaches one deck at a time, in a process of its own, so that the tables stay usable."""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from vision.cutting.faults import Fault

_COMMAND = (sys.executable, "-P", "-m", "vision.teaching")
_NICENESS = 15

Files = Iterable[tuple[str, bytes]]


class TeacherBusy(Exception):
    """Another run is under way."""


@dataclass(frozen=True)
class Run:
    """`result` is the process's last event. A run that failed with no `faults` died without saying why."""

    name: str
    from_photos: bool
    state: Literal["running", "taught", "failed"] = "running"
    stage: str = "checking"
    percent: int = 0
    seconds_left: int | None = None
    result: dict[str, Any] | None = None
    faults: tuple[Fault, ...] = ()


class Teacher:
    """Remembers each table's last run until the table has seen the end of it, or the server stops."""

    def __init__(self, data_folder: Path) -> None:
        self._data_folder, self._inputs = data_folder, data_folder / "teaching"
        self._lock = threading.Lock()
        self._runs: dict[int, Run] = {}
        self._process: subprocess.Popen[str] | None = None
        self._follower: threading.Thread | None = None
        shutil.rmtree(self._inputs, ignore_errors=True)  # left by a server that was killed

    def run_of(self, table_id: int) -> Run | None:
        return self._runs.get(table_id)

    def start(self, table_id: int, name: str, suits: Files | None, hands: Files | None, trust_order: bool) -> None:
        """Without `suits`, the deck's stored cards are taught again."""
        with self._lock:
            if any(run.state == "running" for run in self._runs.values()):
                raise TeacherBusy
            shutil.rmtree(self._inputs, ignore_errors=True)
            arguments = [str(self._data_folder), name, *["--trust-order"] * trust_order]
            arguments += [] if suits is None else [self._written("suits", suits)]
            arguments += [] if hands is None else ["--hands", self._written("hands", hands)]
            self._process = _launch(arguments)
            self._runs[table_id] = Run(name, from_photos=suits is not None)
            self._follower = threading.Thread(target=self._follow, args=(table_id, self._process), daemon=True)
            self._follower.start()

    def dismiss(self, table_id: int) -> None:
        """Forget the table's run, stopping it first if need be."""
        with self._lock:
            if (run := self._runs.get(table_id)) and run.state == "running" and self._process and self._follower:
                self._process.kill()
                self._follower.join()
            self._runs.pop(table_id, None)

    def _written(self, name: str, files: Files) -> str:
        folder = self._inputs / name
        folder.mkdir(parents=True, mode=0o700)
        for file, content in files:
            (folder / file).write_bytes(content)
        return str(folder)

    def _follow(self, table_id: int, process: subprocess.Popen[str]) -> None:
        run = self._runs[table_id]
        with process:
            for line in process.stdout or ():
                with suppress(ValueError, KeyError, TypeError):  # a library may print lines of its own
                    run = _after(run, json.loads(line))
                self._runs[table_id] = run
        shutil.rmtree(self._inputs, ignore_errors=True)
        self._runs[table_id] = replace(run, state="taught" if run.result else "failed")


def _launch(arguments: Sequence[str]) -> subprocess.Popen[str]:
    process = subprocess.Popen([*_COMMAND, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
    return process


def _after(run: Run, event: dict[str, Any]) -> Run:
    if event["event"] == "progress":
        return replace(run, stage=event["stage"], percent=int(event["done"] * 100), seconds_left=event["seconds_left"])
    if event["event"] == "error":
        return replace(run, faults=tuple(Fault(fault["code"], fault["values"]) for fault in event["faults"]))
    return replace(run, result=event)
