"""Teaches a deck for another program: one JSON object a line, on standard output. It may be killed at any moment."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from vision.training.cutting.faults import TeachError
from vision.training.teaching.pipeline import Request, teach


def _say(event: str, **values: Any) -> None:
    # Once nobody is listening this raises, which ends a run whose parent has died.
    print(json.dumps({"event": event, **values}), flush=True)


def main(
    data_folder: Path,
    name: str,
    photos: Annotated[Path | None, typer.Argument()] = None,
    hands: Annotated[list[Path] | None, typer.Option()] = None,
    trust_order: bool = False,
    effort: Annotated[float, typer.Option(min=0.01, max=10)] = 1,
    threads: Annotated[int | None, typer.Option(min=1)] = None,
) -> None:
    request = Request(name, photos, tuple(hands or ()), trust_order, effort, threads)
    try:
        result = teach(data_folder, request, lambda progress: _say("progress", **asdict(progress)))
    except TeachError as error:
        _say("error", faults=[{**asdict(fault), "message": str(fault)} for fault in error.faults])
        raise typer.Exit(2) from error
    _say("result", **asdict(result))


if __name__ == "__main__":
    typer.run(main)
