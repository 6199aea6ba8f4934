"""`IndexSearch` for callers that hold pixels and do not await."""

from collections.abc import Mapping

from vision.arrays import Floats, Pixels
from vision.read.index import Index
from vision.read.reader import IndexReader
from vision.runtime.pictures import ArrayPicture
from vision.runtime.protocols import Role, Runtime, run_now
from vision.search import IndexSearch


def search(finder: Runtime, reader: Runtime, pixels: Pixels) -> list[Index]:
    class Both:
        async def run(self, role: Role, inputs: Mapping[str, Floats]) -> Mapping[str, Floats]:
            return await (finder if role == "finder" else reader).run(role, inputs)

    return run_now(IndexSearch(IndexReader(Both(), ArrayPicture(pixels))).run())
