"""Fine-tunes the shipped models on one deck, mixed with invented decks so that they forget nothing."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import torch

from vision.card_reader import CardReader
from vision.classes import JOKER
from vision.labels import Case
from vision.reader.photo.files import Photo, open_photo
from vision.shipped import shipped_models
from vision.training.cutting.card_set import TaughtCard
from vision.training.labelled.evaluation import Outcome
from vision.training.labelled.hand_labels import HandLabeller
from vision.training.runs import yolo
from vision.training.runs.finder_task import FinderTask
from vision.training.runs.loop import Schedule, Task, steps
from vision.training.runs.optimiser import optimisers
from vision.training.runs.photo_tiles import save_photo_tiles
from vision.training.runs.reader_task import ReaderTask
from vision.training.runs.tiles import save_tile
from vision.training.scenes.assets import Assets
from vision.training.scenes.composition import cards_shown, deck_tile
from vision.training.scenes.photographed_deck import PhotographedDeck, plain_hand
from vision.training.scenes.printing import Deck
from vision.training.scenes.rng import Rng
from vision.training.teaching.reports import Change, Meter, Progress, Score

# How much of each stage there is at full effort, and the seconds that one unit of it takes.
_AMOUNTS = {"drawing": 400, "finder": 70, "reader": 260, "hands": 70, "comparing": 24}
_SECONDS = {"drawing": 0.08, "finder": 0.33, "reader": 0.33, "hands": 0.6, "comparing": 1.2}
_RATES = {"finder": 4e-4, "reader": 9e-4}
_TILES_PER_HAND = 4


def _score(outcomes: Sequence[Outcome]) -> Score:
    errors = sum(max(each.missed.total(), each.extra.total()) for each in outcomes)
    cards = sum(each.case.cards.total() for each in outcomes)
    return Score(len(outcomes), sum(each.exact for each in outcomes), cards, errors)


class FineTuning:
    """Works in `folder`, and leaves `finder.onnx` and `reader.onnx` there. It uses threads, and no other process."""

    def __init__(
        self,
        cards: Sequence[TaughtCard],
        hands: Sequence[Case],
        folder: Path,
        effort: float,
        threads: int,
        report: Callable[[Progress], None],
    ) -> None:
        self._cards, self._hands, self._folder, self._threads = cards, hands, folder, min(threads, 8)
        self._amounts = {stage: max(math.ceil(amount * effort), 2) for stage, amount in _AMOUNTS.items()}
        costs = {stage: amount * _SECONDS[stage] for stage, amount in self._amounts.items()}
        self._meter = Meter(costs if hands else costs | {"hands": 0}, report)

    def train(self) -> list[Path]:
        """Return the photos of hands that could not be used."""
        torch.set_num_threads(self._threads)
        cv2.setNumThreads(0)
        drawn = self._draw()
        finder, reader = FinderTask(), ReaderTask({})
        for task in (finder, reader):
            yolo.load_weights(task.network, shipped_models() / f"{task.name}.npz")
            self._tune(task, drawn, self._amounts[task.name], task.name, 1)
        if not self._hands:
            return []
        # Only now can the models tell which card of a hand is which, if its letters were foreign to them.
        photographed, skipped = self._label_hands()
        if photographed:
            mixed = drawn + photographed * math.ceil(min(len(drawn) / 2 / len(photographed), 10))
            for task, share in ((finder, 0.2), (reader, 0.8)):
                self._tune(task, mixed, math.ceil(self._amounts["hands"] * share), "hands", share * 0.6)
        return skipped

    def _deck(self, rng: Rng, own: bool) -> Deck:
        return PhotographedDeck(rng, self._cards) if own else Deck(rng, Assets())

    def _draw_one(self, number: int) -> Path:
        rng, path = Rng(f"teaching/{number}"), self._folder / f"{number}.npz"
        save_tile(path, *deck_tile(rng, self._deck(rng, own=number % 5 in (0, 2, 4)), Assets()), rng)
        return path

    def _draw(self) -> list[Path]:
        count, paths = self._amounts["drawing"], []
        pool = ThreadPoolExecutor(min(self._threads, 3))
        try:
            for path in pool.map(self._draw_one, range(count)):
                paths.append(path)
                self._meter.advance("drawing", 1 / count)
        finally:
            pool.shutdown(cancel_futures=True)
        return paths

    def _tune(self, task: Task, tiles: list[Path], count: int, stage: str, share: float) -> None:
        schedule = Schedule(count, 0, _RATES[task.name] * (0.5 if stage == "hands" else 1), warm_up=10)
        task.network.to(memory_format=torch.channels_last).train()
        for _ in steps(task, tiles, schedule, optimisers(task.network), "cpu"):
            self._meter.advance(stage, share / count)
        task.export(self._folder)

    def _label_hands(self) -> tuple[list[Path], list[Path]]:
        labeller, tiles, skipped = HandLabeller(self._folder), [], []
        for number, case in enumerate(self._hands):
            pixels = open_photo(case.photo).pixels
            if indices := labeller.label(pixels, case):
                tiles += save_photo_tiles(self._folder / f"hand-{number}", pixels, indices, _TILES_PER_HAND)
            else:
                skipped.append(Path(str(case.photo)))
            self._meter.advance("hands", 0.4 / len(self._hands))
        return tiles, skipped

    def compare(self, earlier: Path) -> tuple[Change, Change]:
        """Before and after, on hands of this deck and of invented ones. Training saw none of them."""
        readers, count = (CardReader(earlier), CardReader(self._folder)), self._amounts["comparing"] // 2
        changes = []
        for own in (True, False):
            outcomes: list[list[Outcome]] = []
            for number in range(count):
                rng = Rng(f"comparing/{own}/{number}")
                deck = self._deck(rng, own)
                picture, labels = plain_hand(rng, deck, not own or any(card.name == JOKER for card in self._cards))
                clear, covered = cards_shown(labels)
                case = Case("drawn", Path(), Counter(clear), Counter(covered), len(clear) + len(covered))
                outcomes.append([Outcome(case, reader.read(Photo(picture), case.expect), 0) for reader in readers])
                self._meter.advance("comparing", 0.5 / count)
            changes.append(Change(*map(_score, zip(*outcomes, strict=True))))
        return changes[0], changes[1]
