"""`find_spines` for callers that hold pixels and do not await."""

from vision.arrays import Floats, Pixels
from vision.find.finder import find_spines
from vision.runtime.pictures import ArrayPicture
from vision.runtime.protocols import Runtime, run_now


def find(network: Runtime, picture: Pixels, zoom: float) -> tuple[Floats, Floats]:
    found = run_now(find_spines(network, ArrayPicture(picture), zoom))["output"]
    return found.spines, found.scores
