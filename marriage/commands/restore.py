"""`marriage restore`: lists the automatic backups, and takes the scores back to one."""

import sqlite3
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.home import data_folder
from marriage.terminal import say

if TYPE_CHECKING:
    from webapp.store.backups import Backup, Backups


def restore(
    number: Annotated[int | None, typer.Argument(help="The backup to restore. Without it, they are listed.")] = None,
    empty: Annotated[bool, typer.Option("--empty", help="Set a damaged score file aside and start again.")] = False,
) -> None:
    """List the automatic backups of the scores, or restore one."""
    from webapp.store import damage, database, space
    from webapp.store.backups import Backups
    from webapp.web import restoring

    backups = Backups(data_folder() / database.FILE_NAME)
    if not backups.score_file.exists() and not backups.newest_first():
        refuse(f"{backups.score_file}: no evening has been played here")
    if empty and number is not None:
        refuse("give a backup's number or --empty, not both")
    chosen = next((backup for backup in backups.newest_first() if backup.number == number), None)
    if number is not None and chosen is None:
        refuse(f"there is no backup {number}. To list them, run: marriage restore")
    try:
        damaged = damage.is_damaged(backups.score_file)
        if not empty and not chosen:
            _list(backups, damaged)
            return
        if empty and not damaged:
            refuse(f"{backups.score_file} is not damaged, so it was left as it is")
        set_aside = restoring.restore(backups, chosen, datetime.now(UTC))
    except (database.StorageError, OSError, sqlite3.Error) as error:
        full = space.is_out_of_space(error)
        refuse(f"the disk is full. Free as much space as {backups.score_file} takes, then try again" if full else error)
    say(f"Restored the backup of {_time(chosen)}." if chosen else "Started an empty score file.")
    say(f"The file that it replaces is now {set_aside}.")


def _list(backups: "Backups", damaged: bool) -> None:
    from webapp.web.restoring import contents

    say(f"{backups.score_file} is {'damaged or missing' if damaged else 'sound'}.")
    held = {backup: contents(backup) for backup in backups.newest_first()}
    for backup, inside in held.items():
        told = f"evenings: {inside.evenings}, rounds: {inside.rounds}" if inside else "damaged"
        say(f"{backup.number:6}  {_time(backup)}  {told}")
    if newest := next((backup for backup, inside in held.items() if inside), None):
        say(f"To restore the newest, run: marriage restore {newest.number}")
    else:
        say("There is no sound backup." + (" To start again, run: marriage restore --empty" if damaged else ""))


def _time(backup: "Backup") -> str:
    return f"{backup.made.astimezone():%Y-%m-%d %H:%M:%S}"
