"""Loads round files, photos included, as one evening."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from marriage.hand_photos import HandPhotos, LoadReader
from scoring import InputError, Ledger, LedgerEntry, Round, keep_ledger, round_warnings, rules_to_dict
from scoring.formats.json_text import MAX_BYTES, parse_json
from scoring.formats.rounds import read_round


class RoundFileError(ValueError):
    """Every fault, one to a line, each naming its file."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__("\n".join(faults))
        self.faults = tuple(faults)


@dataclass(frozen=True)
class ScoredFile:
    path: Path
    entry: LedgerEntry
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class ScoredFiles:
    files: tuple[ScoredFile, ...]
    ledger: Ledger

    @property
    def warnings(self) -> list[str]:
        return [f"{file.path}: {warning}" for file in self.files for warning in file.warnings]


@dataclass(frozen=True)
class _Loaded:
    path: Path
    round: Round
    warnings: tuple[str, ...]


def score_files(paths: Sequence[Path], reader: LoadReader) -> ScoredFiles:
    """Raises `RoundFileError` with the faults of all the files."""
    loaded: list[_Loaded] = []
    faults: list[str] = []
    for path in paths:
        try:
            loaded.append(_load(path, reader))
        except RoundFileError as error:
            faults += (f"{path}: {fault}" for fault in error.faults)
    if faults:
        raise RoundFileError(faults)
    ledger = keep_ledger(file.round for file in loaded)
    files = (
        ScoredFile(file.path, entry, (*file.warnings, *map(str, entry.warnings), *_slips(file, loaded[:place])))
        for place, (file, entry) in enumerate(zip(loaded, ledger.entries, strict=True))
    )
    return ScoredFiles(tuple(files), ledger)


def _load(path: Path, reader: LoadReader) -> _Loaded:
    photos = HandPhotos(path.parent, reader)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RoundFileError([f"The file cannot be opened: {error.strerror}."]) from error
    try:
        round_ = read_round(parse_json(data), photos.read)
    except InputError as error:
        raise RoundFileError([*_explained(error, photos), *photos.faults]) from error
    return _Loaded(path, round_, (*map(str, round_warnings(round_)), *photos.warnings(round_)))


def _explained(error: InputError, photos: HandPhotos) -> Iterator[str]:
    for fault in error.faults:
        if fault.code in ("tunnela_not_held", "marriage_not_held") and (cards := photos.as_read(fault.player or "")):
            yield f"{fault} The photo was read as {cards}; if that is wrong, give the hand as cards."
        elif fault.code != "photo_not_read":  # the photo's own fault gives the cause
            yield str(fault)


def _slips(file: _Loaded, earlier: list[_Loaded]) -> Iterator[str]:
    """What is allowed in an evening, but more often a mistake."""
    if earlier and file.round.rules != earlier[-1].round.rules:
        rules = ", ".join(f"{key} {value}" for key, value in rules_to_dict(file.round.rules).items())
        yield f"The house rules change here, to {rules}. Each file is scored by its own rules."
    if any(file.path == other.path for other in earlier):
        yield "This file is given more than once, and counted each time."
