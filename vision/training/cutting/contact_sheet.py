"""Many pictures on one sheet, each under its caption."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from vision.arrays import Pixels

_CAPTION, _GAP = 56, 8


def contact_sheet(
    pictures: Sequence[tuple[str, Pixels]], columns: int = 13, cell: tuple[int, int] = (140, 200), type_size: int = 40
) -> Image.Image:
    step_x, step_y = cell[0] + _GAP, cell[1] + _CAPTION + _GAP
    size = min(len(pictures), columns) * step_x + _GAP, math.ceil(len(pictures) / columns) * step_y + _GAP
    sheet = Image.new("RGB", size, (30, 70, 52))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(type_size)
    for number, (caption, picture) in enumerate(pictures):
        x, y = number % columns * step_x + _GAP, number // columns * step_y + _GAP
        pen.text((x, y), caption, "white", font)
        sheet.paste(ImageOps.contain(Image.fromarray(picture), cell), (x, y + _CAPTION))
    return sheet
