"""The training loop. Each batch follows from the seed and its step, so a resumed run equals an unbroken one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from vision.training.runs import yolo
from vision.training.runs.optimiser import optimisers
from vision.training.runs.tiles import Tiles
from vision.training.scenes.progress import tracked
from vision.training.scenes.rng import Rng

Batch = dict[str, torch.Tensor]
_VALIDATION_BATCHES = 8


class Task(ABC):
    """What differs from one model to another."""

    name: str
    network: Any

    @abstractmethod
    def batch(self, rng: Rng, tiles: Tiles) -> Batch: ...

    @abstractmethod
    def loss(self, batch: Batch) -> tuple[torch.Tensor, Batch]:
        """The loss, and figures for the log."""

    def export(self, folder: Path) -> None:
        yolo.export(self.network, self.name, folder / f"{self.name}.onnx")


@dataclass(frozen=True)
class Schedule:
    steps: int
    seed: int
    peak_rate: float = 4e-3
    checkpoint_every: int = 250
    warm_up: int = 60

    def rate(self, step: int) -> float:
        warming, cooling = (step + 1) / self.warm_up, (1 - step / self.steps) / 0.75
        return self.peak_rate * min(warming, cooling, 1)


def _on(device: str, batch: Batch) -> Batch:
    moved = {key: values.to(device) for key, values in batch.items()}
    return moved | {"img": moved["img"].contiguous(memory_format=torch.channels_last)}


@torch.no_grad()
def _validate(task: Task, tiles: Tiles, device: str) -> dict[str, float]:
    task.network.eval()
    batches = (task.batch(Rng(f"validation/{n}"), tiles) for n in range(_VALIDATION_BATCHES))
    figures = [task.loss(_on(device, batch))[1] for batch in batches]
    task.network.train()
    return {key: round(sum(float(each[key]) for each in figures) / len(figures), 4) for key in figures[0]}


def steps(
    task: Task, tiles: Tiles, schedule: Schedule, steppers: Sequence[torch.optim.Optimizer], device: str, first: int = 0
) -> Iterator[int]:
    """Take each step from `first` on, and yield its number."""
    for step in range(first, schedule.steps):
        batch = task.batch(Rng(f"{schedule.seed}/{task.name}/{step}"), tiles)
        task.network.zero_grad()
        torch.autograd.backward(task.loss(_on(device, batch))[0])
        for stepper in steppers:
            stepper.param_groups[0]["lr"] = schedule.rate(step)
            stepper.step()
        yield step


def fit(task: Task, training: Tiles, validation: Tiles, schedule: Schedule, folder: Path, device: str) -> None:
    """Train from the checkpoint in `folder`, if there is one, to the end of the schedule."""
    network = task.network.to(device, memory_format=torch.channels_last).train()
    steppers, checkpoint, done = optimisers(network), folder / f"{task.name}.checkpoint", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, map_location=device, weights_only=True)
        for part, state in zip([network, *steppers], states, strict=True):
            part.load_state_dict(state)
    todo = steps(task, training, schedule, steppers, device, done)
    for step in tracked(todo, f"Training the {task.name}", schedule.steps - done):
        if (step + 1) % schedule.checkpoint_every == 0 or step + 1 == schedule.steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save([step + 1, *(part.state_dict() for part in [network, *steppers])], partial)
            partial.replace(checkpoint)
            with (folder / f"{task.name}.log").open("a") as log:
                print(json.dumps({"step": step + 1, **_validate(task, validation, device)}), file=log)
