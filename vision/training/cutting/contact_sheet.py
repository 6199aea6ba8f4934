"""One picture of the cards that were cut out, each under the name that it will be taught by."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from vision.arrays import Pixels

_WIDTH, _HEIGHT, _CAPTION, _GAP = 140, 200, 48, 8


def contact_sheet(cards: Sequence[tuple[str, Pixels]], columns: int = 13) -> Image.Image:
    """`cards` are names with their faces."""
    step_x, step_y = _WIDTH + _GAP, _HEIGHT + _CAPTION + _GAP
    size = min(len(cards), columns) * step_x + _GAP, math.ceil(len(cards) / columns) * step_y + _GAP
    sheet = Image.new("RGB", size, (30, 70, 52))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(40)
    for number, (name, face) in enumerate(cards):
        x, y = number % columns * step_x + _GAP, number // columns * step_y + _GAP
        pen.text((x, y), name, "white", font)
        sheet.paste(Image.fromarray(face).resize((_WIDTH, _HEIGHT), Image.Resampling.LANCZOS), (x, y + _CAPTION))
    return sheet
