"""A whole training run, in a folder from which it can be resumed."""

import copy
from pathlib import Path

import cv2
import torch

from vision.reader.runtime.networks import OnnxRuntime
from vision.shipped import shipped_models
from vision.training.labelled.yolo_import import load_dataset
from vision.training.runs import yolo
from vision.training.runs.false_alarms import false_alarms
from vision.training.runs.finder_task import FinderTask
from vision.training.runs.folder import Recipe, RunError, claim
from vision.training.runs.joker_task import JokerTask
from vision.training.runs.loop import Schedule, Task, fit
from vision.training.runs.photo_tiles import dataset_tiles
from vision.training.runs.reader_task import ReaderTask
from vision.training.runs.tiles import Tiles, drawn_tiles
from vision.training.scenes.assets import Assets

_MOST_REPEATS = 20
_MODEL_FILES = "finder.onnx", "finder.npz", "reader.npz"


def _check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError) as error:
        raise RunError(f"cannot train on the device {device!r}: {str(error).splitlines()[0]}") from error


def _first_with(name: str, *folders: Path | None) -> Path | None:
    return next((folder for folder in folders if folder and (folder / name).is_file()), None)


def _task(role: str, folder: Path, earlier: Path | None, tiles: Tiles, threads: int) -> Task:
    """With the weights that it starts from. A first joker model starts from the reader's."""
    finder, jokers = _first_with("finder.onnx", folder, earlier), _first_with("jokers.onnx", earlier)
    alarms = false_alarms(role, finder, jokers, tiles, threads) if finder and role != "finder" else {}
    task = FinderTask() if role == "finder" else ReaderTask(alarms) if role == "reader" else JokerTask(alarms)
    if start := _first_with(f"{role}.npz", earlier):
        yolo.load_weights(task.network, start / f"{role}.npz")
    elif role == "jokers" and (start := _first_with("reader.npz", folder, earlier)):
        yolo.load_weights(task.network, start / "reader.npz")
    return task


def train(folder: Path, recipe: Recipe, assets: Path, roles: list[str], device: str, threads: int) -> None:
    """Leave `ROLE.onnx` and `ROLE.npz` in `folder` for each role."""
    _check_device(device)
    earlier = Path(recipe.start_from) if recipe.start_from else None
    if earlier and (missing := [n for n in _MODEL_FILES if not (earlier / n).is_file()]):
        raise RunError(f"{earlier} has no {' or '.join(missing)} to start from")
    dataset = load_dataset(Path(recipe.data)) if recipe.data else {}
    claim(folder, recipe)
    torch.set_num_threads(threads)
    cv2.setNumThreads(0)
    models = earlier or shipped_models()
    brought = dataset_tiles(dataset, OnnxRuntime(models, ("reader",), threads), folder / "dataset") if dataset else []
    # A small dataset is repeated, up to a third of all that is seen.
    brought *= min(max(recipe.scenes // (2 * len(brought) or 1), 1), _MOST_REPEATS)
    held_out, seen = Assets.under(assets, "validation"), Assets.under(assets, "training")
    validation = drawn_tiles(folder / "validation", min(300, recipe.scenes), "validation", held_out, threads)
    training = drawn_tiles(folder / "training", recipe.scenes, f"{recipe.seed}/training", seen, threads)
    for role in roles:
        torch.manual_seed(recipe.seed)
        task = _task(role, folder, earlier, training, threads)
        steps = {"finder": recipe.finder_steps, "reader": recipe.reader_steps, "jokers": recipe.joker_steps}[role]
        first = copy.deepcopy(task.network.state_dict())
        fit(task, [*training, *brought], validation, Schedule(steps, recipe.seed, recipe.rate), folder, device)
        yolo.blend(task.network, first, recipe.keep)
        yolo.save_weights(task.network, folder / f"{role}.npz")
        task.export(folder)
