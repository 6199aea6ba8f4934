"""`marriage train`: draws scenes, trains the models, and exports them."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from marriage.commands.refusal import refuse
from marriage.terminal import say


class Role(StrEnum):
    finder = "finder"
    reader = "reader"
    jokers = "jokers"


def train(
    folder: Annotated[Path, typer.Argument(help="Gets the scenes, checkpoints and models.")] = Path("runs/models"),
    seed: int = 1,
    scenes: Annotated[int, typer.Option(min=1, help="How many scenes to draw.")] = 12000,
    finder_steps: Annotated[int, typer.Option(min=1)] = 8000,
    reader_steps: Annotated[int, typer.Option(min=1)] = 12000,
    joker_steps: Annotated[int | None, typer.Option(min=1, show_default="as many as the reader")] = None,
    rate: Annotated[float, typer.Option(min=1e-6, max=0.1, help="The peak learning rate.")] = 0.004,
    start_from: Annotated[Path | None, typer.Option(help="A folder of models to go on from.")] = None,
    keep: Annotated[float, typer.Option(min=0, max=1, help="End with this share of those models' weights.")] = 0,
    data: Annotated[Path | None, typer.Option(help="Add this YOLO-format dataset: its YAML or folder.")] = None,
    only: Annotated[Role | None, typer.Option(help="Train just this model.")] = None,
    assets: Annotated[Path | None, typer.Option(help="Use these fonts and pictures; fetch none.")] = None,
    device: Annotated[str, typer.Option(help="cpu, cuda, cuda:1 or mps.")] = "cpu",
    threads: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
) -> None:
    """Train the card models on drawn scenes. The same command resumes an interrupted run."""
    from vision.training.cutting.faults import missing_extra

    if fault := missing_extra():
        refuse(fault)
    from vision import ModelError, PhotoError
    from vision.training.labelled.yolo_import import DatasetError, load_dataset
    from vision.training.runs.folder import Recipe, RunError, temporary_files_in
    from vision.training.scenes.assets import AssetError, fetch_assets

    if assets and not assets.is_dir():
        refuse(f"{assets}: no such folder of assets")
    if keep and not start_from:
        refuse("--keep needs --start-from: there are no earlier weights to keep")
    earlier, dataset = (str(path) if path else None for path in (start_from, data))
    recipe = Recipe(seed, scenes, finder_steps, reader_steps, joker_steps or reader_steps, earlier, dataset, rate, keep)
    try:
        if data:
            # Before the long fetch, to refuse a bad one at once.
            load_dataset(data, lambda warning: say(f"Warning: {warning}", err=True))
        if assets is None:
            assets = platformdirs.user_cache_path("marriage-scorer", appauthor=False) / "assets"
            fetch_assets(assets)
        with temporary_files_in(folder):
            from vision.training.runs import run

            run.train(folder, recipe, assets, [only] if only else list(Role), device, threads)
    except (AssetError, DatasetError, ModelError, PhotoError, RunError, OSError) as error:
        refuse(error)
    say(f"Done. Read with these models: marriage read --models {folder} PHOTO", err=True)
