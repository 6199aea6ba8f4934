"""Draws what was read over the photo."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.reader.photo.files import Photo, open_photo
from vision.results import Reading
from vision.training.cutting.contact_sheet import contact_sheet
from vision.training.labelled.evaluation import Outcome

MOST_PHOTOS, _CELL = 48, (900, 900)
_SURE, _DOUBTFUL, _POSSIBLE, _PILE = "#00c853", "#ffab00", "#40c4ff", "#ff40ff"


def marked(photo: Photo, reading: Reading) -> Image.Image:
    """Green is sure, amber with `?` is doubtful, and blue in brackets is possible but not counted. Piles are pink."""
    picture = Image.fromarray(photo.pixels)
    pen, line = ImageDraw.Draw(picture), max(round(max(picture.size) / 700), 1)
    marks = [
        (card, f"{card.card}?", _DOUBTFUL) if card.doubtful else (card, card.card, _SURE) for card in reading.cards
    ]
    marks += [(card, f"({card.card})", _POSSIBLE) for card in reading.possible]
    for card, _, colour in marks:
        for quad, width in [(card.outline, max(line // 2, 1)), *((index, line) for index in card.indices)]:
            pen.polygon((np.array(quad) * picture.size).ravel().tolist(), outline=colour, width=width)
    for card, label, colour in marks:
        box = np.array(card.indices[0]) * picture.size
        down = box[3] - box[0]
        font = ImageFont.load_default(max(float(np.linalg.norm(down)) * 0.36, 12))
        place = (box.mean(0) - down * 0.72).tolist()
        pen.text(place, label, colour, font, anchor="mm", stroke_width=line + 1, stroke_fill="black")
    for number, cards in reading.piles.items():
        corners = np.array([card.outline for card in cards]).reshape(-1, 2) * picture.size
        hull = cv2.convexHull(corners.astype(np.float32))
        pen.polygon(hull.ravel().tolist(), outline=_PILE, width=line)
        font, middle = ImageFont.load_default(line * 30), corners.mean(0).tolist()
        pen.text(middle, str(number), _PILE, font, anchor="mm", stroke_width=line + 1, stroke_fill="black")
    return picture


def error_sheet(outcomes: Sequence[Outcome]) -> Image.Image:
    """The first photos that were read wrongly, each under its faults."""
    pictures = []
    for outcome in outcomes[:MOST_PHOTOS]:
        (picture := marked(open_photo(outcome.case.photo), outcome.reading)).thumbnail(_CELL)
        missed, extra = (" ".join(cards.elements()) or "none" for cards in (outcome.missed, outcome.extra))
        wrong = max(len(outcome.wrong_hands), len(outcome.wrong_piles))
        faults = f"missed: {missed}   extra: {extra}" + f"   wrong piles: {wrong}" * bool(wrong)
        pictures.append((f"{outcome.case.photo.name}\n{faults}", np.asarray(picture)))
    return contact_sheet(pictures, 3, _CELL, 22)
