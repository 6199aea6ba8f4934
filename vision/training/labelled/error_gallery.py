"""One picture of the photos that were read wrongly."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from vision.reader.photo.files import open_photo
from vision.training.labelled.evaluation import Outcome
from vision.training.labelled.overlay import marked

MOST_PHOTOS = 48
_CELL, _CAPTION, _COLUMNS = 900, 64, 3


def contact_sheet(outcomes: Sequence[Outcome]) -> Image.Image:
    outcomes = outcomes[:MOST_PHOTOS]
    columns = min(len(outcomes), _COLUMNS)
    sheet = Image.new("RGB", (columns * _CELL, math.ceil(len(outcomes) / columns) * (_CELL + _CAPTION)))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(24)
    for number, outcome in enumerate(outcomes):
        x, y = number % columns * _CELL, number // columns * (_CELL + _CAPTION)
        picture = marked(open_photo(outcome.case.photo), outcome.reading)
        picture.thumbnail((_CELL - 8, _CELL - 8))
        sheet.paste(picture, (x, y + _CAPTION))
        missed, extra = (" ".join(cards.elements()) or "none" for cards in (outcome.missed, outcome.extra))
        wrong = max(len(outcome.wrong_hands), len(outcome.wrong_piles))
        faults = f"missed: {missed}   extra: {extra}" + f"   wrong piles: {wrong}" * bool(wrong)
        pen.text((x + 4, y + 4), f"{outcome.case.photo.name}\n{faults}", "white", font)
    return sheet
