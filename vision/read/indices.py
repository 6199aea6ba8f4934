"""`IndexReader.read` for callers that do not await."""

from vision.arrays import Floats
from vision.read.index import Index
from vision.read.reader import IndexReader
from vision.runtime.pictures import ArrayPicture as Pyramid
from vision.runtime.protocols import Runtime, run_now

__all__ = ["Index", "Pyramid", "read_indices"]


def read_indices(network: Runtime, pyramid: Pyramid, spines: Floats, scores: Floats) -> list[Index]:
    return run_now(IndexReader(network, pyramid).read(spines, scores))
