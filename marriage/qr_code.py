"""Draws an address in the terminal, for a phone's camera."""

import segno
from rich.console import Console

# Stated outright, since a code in a light theme's own colours is a negative, which many phones cannot scan.
_WHITE, _BLACK = "#ffffff", "#000000"
_LIGHT_HALVES = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}


def print_qr_code(url: str) -> None:
    console, rows = Console(highlight=False, soft_wrap=True), [*map(tuple, segno.make_qr(url).matrix_iter())]
    if console.options.ascii_only:
        for row in rows:
            console.print("".join(f"[on {_BLACK if dark else _WHITE}]  [/]" for dark in row))
        return
    rows.append(rows[-1])  # there is an odd number, and two share a line
    for pair in zip(rows[::2], rows[1::2], strict=True):
        console.print("".join(_LIGHT_HALVES[each] for each in zip(*pair, strict=True)), style=f"{_WHITE} on {_BLACK}")
