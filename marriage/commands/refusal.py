"""How a command ends on bad input."""

from typing import NoReturn

import typer

from marriage.terminal import say

BAD_INPUT = 2


def refuse(cause: object) -> NoReturn:
    say(f"Error: {cause}", err=True)
    raise typer.Exit(BAD_INPUT)
