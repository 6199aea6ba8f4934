"""Gathers the subcommands. Each imports its heavy libraries only when it runs."""

import typer

from marriage.commands.dataset import dataset
from marriage.commands.decks import decks
from marriage.commands.evaluate import evaluate
from marriage.commands.learn import learn
from marriage.commands.read import read
from marriage.commands.restore import restore
from marriage.commands.score import score
from marriage.commands.serve import serve
from marriage.commands.site import site
from marriage.commands.teach import teach
from marriage.commands.train import train

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (site, serve, read, score, restore, learn, teach, decks, dataset, evaluate, train):
    app.command()(command)


@app.callback()
def marriage() -> None:
    """Score Marriage, the Nepali rummy, from a photo of each hand."""


def main() -> None:
    app()
