"""Collects what earlier models wrongly find, for the reader and the joker model to learn to turn down."""

from pathlib import Path

import numpy as np

from vision.arrays import Floats, lengths
from vision.reader.find import find_spines
from vision.reader.jokers import edges_of, read_faces
from vision.reader.read import IndexReader
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.training.runs.joker_task import decoy_edges, false_edges
from vision.training.runs.tiles import Tiles, load_tile, near_any, on_jokers, spines_of
from vision.training.scenes.composition import TILE
from vision.training.scenes.progress import tracked
from vision.training.scenes.rng import Rng

_ALARMS_PER_TILE = 8
_SMALL_SPINE = 30
_TEMPTING = 0.075


def _false_spines(finder: OnnxRuntime, picture: ArrayPicture, labels: Floats, close: bool) -> dict[str, Floats]:
    small = len(labels) and np.median(lengths(spines_of(labels))) < _SMALL_SPINE
    side, zoom = (200, 1.25) if close else (TILE, 0.75 if small else 0.5)
    found = run_now(find_spines(finder, picture, zoom, (0, 0, side, side)))
    true = {"output": spines_of(labels[labels["printed"]]), "corners": spines_of(labels[on_jokers(labels)])}
    false = {name: [i.spine for i in each if not near_any(i.spine, true[name])] for name, each in found.items()}
    return {name: np.reshape(spines[:_ALARMS_PER_TILE], (-1, 2, 2)) for name, spines in false.items()}


def _tempting(reader: IndexReader, edges: Floats, labels: Floats) -> Floats:
    """Read twice, as a search does: the first reading moves each edge to where it looks most like a joker's."""
    for _ in range(2):
        faces = sorted(run_now(read_faces(reader, false_edges(edges, labels))), key=lambda face: -face.real)
        edges = edges_of([face for face in faces[:_ALARMS_PER_TILE] if face.real > _TEMPTING])
    return false_edges(edges, labels)


def false_alarms(role: str, finder: Path, jokers: Path | None, tiles: Tiles, threads: int) -> dict[Path, Floats]:
    """The finder's wrong spines. For the joker model, where a search would try, or what tempts an earlier one."""
    runtime, alarms = OnnxRuntime(finder, ("finder",), threads), {}
    model = OnnxRuntime(jokers, ("jokers",), threads) if jokers else None
    for number, path in enumerate(tracked(tiles, "Collecting false alarms")):
        pixels, labels = load_tile(path)
        # Every third look is from too close, as the first look at a photo often is.
        spines = _false_spines(runtime, picture := ArrayPicture(pixels), labels, close=number % 3 == 0)
        alarms[path] = spines["output"]
        if role == "jokers":
            edges = decoy_edges(Rng(f"alarms/{number}"), labels, np.concatenate(list(spines.values())))
            alarms[path] = _tempting(IndexReader(model, picture), edges, labels) if model else edges
    return alarms
