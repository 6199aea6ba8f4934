"""Teaches one deck at a time, in a process of its own, so that the tables stay usable."""

import atexit
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from vision.decks import DeckShelf
from vision.training.teaching.work_folder import clear_work_folder
from webapp.hosts.laptop import runs
from webapp.hosts.laptop.runs import Run, State
from webapp.store import database, suit_photos
from webapp.store.photo_files import PhotoStore

_COMMAND = (sys.executable, "-P", "-m", "vision.training.teaching")
_NICENESS = 15

Files = Mapping[str, bytes]


class TeacherBusy(Exception):
    """Another run is under way."""


class Teacher:
    """Remembers each table's last run until the table closes it."""

    def __init__(self, data_folder: Path) -> None:
        self._data_folder, self._folder = data_folder, data_folder / "teaching"
        self._changing = threading.Lock()
        # Held while a run lasts, so that a second server on this folder leaves the run alone.
        self._turn = FileLock(data_folder / "teaching.lock", timeout=0, thread_local=False)
        self._process: subprocess.Popen[str] | None = None
        self._follower: threading.Thread | None = None
        self._if_cut_short: State = "failed"
        self._runs = runs.load_all(self._folder)
        if self._folder.exists():
            self._recover()

    def run_of(self, table_id: int) -> Run | None:
        return self._runs.get(table_id)

    def has_news(self) -> bool:
        return any(run.state != "running" and not run.told for run in list(self._runs.values()))

    def start(self, table_id: int, run: Run, suits: Files, hands: Files, trust_order: bool) -> None:
        """Without `suits`, the deck's stored cards are taught again."""
        with self._changing:
            self._take_turn()
            try:
                runs.save(self._folder, table_id, run)
                arguments = [str(self._data_folder), run.name, *["--trust-order"] * trust_order]
                arguments += [self._written("suits", suits)] if suits else []
                arguments += ["--hands", self._written("hands", hands)] if hands else []
                self._process = _launch(arguments)
            except OSError:
                runs.remove(self._folder, table_id)
                self._clear_up()
                self._turn.release()
                raise
            self._runs[table_id], self._if_cut_short = run, "failed"
            self._follower = threading.Thread(target=self._follow, args=(table_id, self._process), daemon=True)
            self._follower.start()
            atexit.register(self.stop, table_id, "interrupted")

    def stop(self, table_id: int, state: State = "stopped") -> None:
        """A run that has just finished keeps its result."""
        with self._changing:
            if (run := self._runs.get(table_id)) and run.state == "running" and self._process and self._follower:
                self._if_cut_short = state
                self._process.kill()
                self._follower.join()

    def mark_told(self, table_id: int) -> None:
        if (run := self._runs.get(table_id)) and run.state != "running" and not run.told:
            with self._changing:
                if self._runs.get(table_id) is run:
                    self._keep(table_id, replace(run, told=True))

    def dismiss(self, table_id: int) -> None:
        """Forget the table's run, stopping it first if need be."""
        self.stop(table_id)
        with self._changing:
            if self._runs.pop(table_id, None):
                runs.remove(self._folder, table_id)
                with suppress(OSError):  # another table's run is there
                    self._folder.rmdir()

    def _recover(self) -> None:
        cut_short = {table_id: run for table_id, run in self._runs.items() if run.state == "running"}
        try:
            with self._turn:
                self._clear_up()
                for table_id, run in cut_short.items():
                    self._keep(table_id, replace(run, state="interrupted"))
        except OSError:  # another server has the turn, or the folder is read-only
            self._runs = {table_id: run for table_id, run in self._runs.items() if table_id not in cut_short}

    def _take_turn(self) -> None:
        if any(run.state == "running" for run in self._runs.values()):
            raise TeacherBusy
        try:
            self._turn.acquire()
        except Timeout as error:
            raise TeacherBusy from error

    def _written(self, name: str, files: Files) -> str:
        shutil.rmtree(folder := self._folder / name, ignore_errors=True)
        folder.mkdir(parents=True)
        for file, content in files.items():
            (folder / file).write_bytes(content)
        return str(folder)

    def _follow(self, table_id: int, process: subprocess.Popen[str]) -> None:
        run = self._runs[table_id]
        with process:
            for line in process.stdout or ():
                with suppress(ValueError, KeyError, TypeError):  # a library may print lines of its own
                    run = run.after(json.loads(line))
                self._runs[table_id] = run
        self._clear_up()
        state = "taught" if run.result else self._if_cut_short
        ended = replace(run, state=state, told=state == "stopped")
        if run.result and run.from_photos:
            with suppress(sqlite3.Error), closing(database.connect(self._data_folder / database.FILE_NAME)) as db:
                suit_photos.drop(db, PhotoStore(self._data_folder), table_id)
        self._turn.release()
        self._keep(table_id, ended)

    def _keep(self, table_id: int, run: Run) -> None:
        with suppress(OSError):  # on a full disk it is still known until the server stops
            runs.save(self._folder, table_id, run)
        self._runs[table_id] = run

    def _clear_up(self) -> None:
        for inputs in ("suits", "hands"):
            shutil.rmtree(self._folder / inputs, ignore_errors=True)
        clear_work_folder(DeckShelf(self._data_folder))


def _launch(arguments: Sequence[str]) -> subprocess.Popen[str]:
    """In a group of its own, so that Ctrl+C reaches the server alone, which then knows why the run ended."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(
        [*_COMMAND, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        errors="replace",
        start_new_session=True,
        creationflags=flags,
    )
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
    return process
