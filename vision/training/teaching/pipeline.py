"""One run of teaching, from the photos to the stored deck. Torch is loaded only once the checks have passed."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vision.card_reader import CardReader
from vision.decks import DeckError, DeckShelf, checked_name
from vision.errors import ModelError, PhotoError
from vision.labels import Case, LabelError, load_cases
from vision.reader.photo.files import open_photo
from vision.shipped import shipped_models
from vision.training.cutting.card_set import TaughtCard, cut_deck, load_cards, save_cards
from vision.training.cutting.faults import Fault, TeachError, missing_extra
from vision.training.teaching.reports import Progress, Result, is_no_worse
from vision.training.teaching.work_folder import work_folder

_MODEL_FILES = ("finder.onnx", "reader.onnx")
_MOST_HANDS = 60


@dataclass(frozen=True)
class Request:
    name: str
    photos: Path | None = None
    """Without photos, the deck's stored cards are taught again."""
    hands: tuple[Path, ...] = ()
    trust_order: bool = False
    effort: float = 1
    threads: int | None = None


def _hands(labels: tuple[Path, ...]) -> list[Case]:
    """The last ones only, so that a long history does not lengthen the run."""
    try:
        cases = [case for each in labels for case in load_cases(each)][-_MOST_HANDS:]
        for case in cases:
            open_photo(case.photo)
    except (LabelError, PhotoError) as error:
        raise TeachError([Fault("bad_hands", {"cause": str(error)})]) from error
    return cases


def _checked_cards(shelf: DeckShelf, request: Request) -> list[TaughtCard]:
    no_extra = [fault] if (fault := missing_extra()) else []
    try:
        photos = request.photos
        cards = cut_deck(photos, request.trust_order) if photos else load_cards(shelf.open(request.name).edition)
    except TeachError as error:
        raise TeachError([*error.faults, *no_extra]) from error
    if no_extra:
        raise TeachError(no_extra)
    return cards


def _earlier_models(shelf: DeckShelf, name: str) -> Path:
    """What the name reads with now. A damaged deck is replaced, but one from a newer version is left alone."""
    try:
        CardReader(models := shelf.open(name).models)
    except DeckError as error:
        if error.code == "newer_format":
            raise
        return shipped_models()
    except ModelError:
        return shipped_models()
    return models


def _teach(shelf: DeckShelf, request: Request, report: Callable[[Progress], None]) -> Result:
    name = checked_name(request.name)
    report(Progress("checking", 0, None))
    earlier, hands, cards = _earlier_models(shelf, name), _hands(request.hands), _checked_cards(shelf, request)
    with work_folder(shelf) as work:
        from vision.training.teaching.fine_tuning import FineTuning

        save_cards(cards, edition := work / "edition")
        tuning = FineTuning(cards, hands, work, request.effort, request.threads or os.cpu_count() or 1, report)
        skipped = tuning.train()
        own, general = tuning.compare(earlier)
        kept = is_no_worse(own, general)
        if (best := work if kept else earlier) != shipped_models():
            for file in _MODEL_FILES:
                shutil.copyfile(best / file, edition / file)
        shelf.keep(name, edition)
    return Result(name, kept, own, general, len(hands) - len(skipped), tuple(map(str, skipped)))


def teach(data_folder: Path, request: Request, report: Callable[[Progress], None]) -> Result:
    """Raises `TeachError`, and then nothing stored has changed."""
    try:
        return _teach(DeckShelf(data_folder), request, report)
    except (DeckError, ModelError) as error:
        raise TeachError([Fault("bad_deck", {"cause": str(error)})]) from error
    except OSError as error:
        raise TeachError([Fault("cannot_write", {"cause": str(error)})]) from error
