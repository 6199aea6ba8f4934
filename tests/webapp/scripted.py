"""Photos whose readings are known beforehand, and a reader that gives them. Run it to serve the page with it."""

import io
import signal
import sys
from pathlib import Path

from PIL import Image, ImageDraw

from vision import Guess, Notice, ReadCard, Reading
from webapp import Server
from webapp.hosts.laptop import teach_views, teacher

# With 7H as the tiplu. "2C?8H" is a doubtful 2C with the runner-up 8H, "2C~8H" a sure one, "(7D)" a half-seen card.
# A doubtful card with no runner-up is a mere guess.
_MELDS = "AS 2S 3S 4D 5D 6D 9C 10C JC QS QH QD 2H 3H 4H"
HANDS = {
    "marriage": f"{_MELDS} KS KD KC 6H 7H 8H",  # melds; 10 maal
    "no maal": "AC 2C 3C 8D 9D 10D 4S 5S 6S JH QH KH 5C 5H JD 8S 10S KC 3D 9H AD",
    "alter": "AD 2D 3D 4C 5C 6C JS QS KS 7D 9H 10H 8C 8S 2S 4S JD KH AH 10D QC",  # 5 maal
    "doubtful": "AC 2C 3C 8D 9D 10D 4S 5S 6S JH QH KH 5C?5S 5H JD 8S 10S KC 3D 9H?8H AD",  # 2 maal if it is 8H
    "tunnela": "9S 9S 9S AH 2H 3H 4C 5C 6C JD QD KD 2D 4H 8C 10H JS QC KS 3S 5D",
    "one misread": f"{_MELDS} KS KD 5C~KC AH AD AC",  # melds if the 5C is a KC
    "half seen": f"{_MELDS} KS KD KC 6H 7H (8H)",
    "left half": "AS 2S 3S 4D 5D 6D 9C 10C JC QS QH QD",
    "right half": "2H 3H 4H KS KD KC 6H 7H 8H",
    "foreign": f"{_MELDS} KS KD KC 6H 7H 8H?JH",
    "maal only": "6H 7H 8H 7D",  # 15 maal
    "same maal again": "6H 7H 8H 7D",
    "two short": "AC 2C 3C 8D 9D 10D 4S 5S 6S JH QH KH 5C 5H JD 8S 10S KC 3D",
    "eight dublis": "AS AS 3S 3S 5D 5D 9C 9C JC JC QH QH 2H 2H 8H 8H",  # 5 maal
    "split tunnela": "9S 9S 9S 7S 8S 10S JS 9H 9D AH 2H 3H 4C 5C 6C JD QD KD 2D 4H 8C",
    "three doubts": "8H?9H 7D?7C 6H?6D",
    "foreign guesses": "10H? 3S? 2H?3H 4C?5C",
    "bad show": f"{_MELDS} KS KD 5C AH AD AC",
    "doubtful show": f"{_MELDS} KS KD KC?5C AH AD AC",
}
_WARNINGS = {"half seen": "cut_off", "foreign": "foreign_letters", "foreign guesses": "foreign_letters"}
HALF_TAUGHT = """
import json, sys, time
print(json.dumps({"event": "progress", "stage": "reader", "done": 0.5, "seconds_left": 61}), flush=True)
time.sleep(0 if "Quick" in sys.argv else 600)
change = {"before": {"cards": 252, "errors": 40}, "after": {"cards": 252, "errors": 1}}
print(json.dumps({"event": "result", "kept": True, "own": change, "general": change}))
"""
"""Stands in for teaching. It stays half done, unless the deck is called Quick."""
_NARROWEST, _HEIGHT, _PER_ROW = 900, 600, 9


def photo(hand):
    """A JPEG whose width says which hand it shows."""
    image = Image.new("RGB", (_NARROWEST + list(HANDS).index(hand), _HEIGHT), "#265c42")
    draw = ImageDraw.Draw(image)
    for place, word in enumerate(HANDS[hand].split()):
        x, y = _quad(place, 0, 0)[0]
        left, top = x * image.width, y * image.height
        draw.rounded_rectangle((left, top, left + 85, top + 150), 8, "white")
        draw.text((left + 4, top + 8), word.strip("()")[:3].rstrip("?~"), "black", font_size=22)
    file = io.BytesIO()
    image.save(file, "JPEG")
    return file.getvalue()


class ScriptedReader:
    def read(self, photo, expect=None):
        place = photo.pixels.shape[1] - _NARROWEST
        if not 0 <= place < len(HANDS):
            return Reading((), (), (Notice("no_cards"),))
        words = list(enumerate(list(HANDS.values())[place].split()))
        possible = tuple(_card(at, word.strip("()")) for at, word in words if "(" in word)
        cards = tuple(_card(at, word) for at, word in words if "(" not in word)
        code = _WARNINGS.get(list(HANDS)[place])
        return Reading(cards, possible, (Notice(code),) if code else ())


def _card(place, word):
    card, *others = word.replace("~", "?").split("?")
    doubtful = "?" in word
    runners_up = tuple(Guess(other, 0.3) for other in others if other)
    corner = _quad(place, 0.05, 0.08)
    confidence = (0.5 + place / 100 if runners_up else 0.2) if doubtful else 0.99
    return ReadCard(card, confidence, doubtful, runners_up, _quad(place, 0.095, 0.25), (corner,))


def _quad(place, width, height):
    x, y = 0.02 + place % _PER_ROW * 0.107, 0.05 + place // _PER_ROW * 0.32
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
    teacher._COMMAND = (sys.executable, "-c", HALF_TAUGHT)
    teach_views.missing_extra = lambda: None
    server = Server(Path(sys.argv[1]), "127.0.0.1", int(sys.argv[2]), ScriptedReader())
    print(f"On this computer: {server.own_url}", flush=True)
    server.run()
