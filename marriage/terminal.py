"""Prints text that holds people's names and file names, so that a terminal shows it and obeys none of it."""

import re
import sys

import typer

# Controls but tab and newline, the marks that reorder or break a line, and halves of characters.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def say(text: object = "", *, err: bool = False) -> None:
    """What is unsafe, or missing from the output's encoding, is shown as an escape such as \\u202e."""
    shown = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    typer.echo(shown.encode(encoding, errors="backslashreplace").decode(encoding), err=err)
