"""How a command ends on bad input."""

from typing import NoReturn

import typer

BAD_INPUT = 2


def refuse(cause: object) -> NoReturn:
    typer.echo(f"Error: {cause}", err=True)
    raise typer.Exit(BAD_INPUT)
