"""Letting an evening's photos go."""

from webapp.game import access
from webapp.game.action import Change, action
from webapp.game.refusal import Forbidden
from webapp.store import space


@action(when_ended=True, final=True)
def delete_photos(change: Change) -> None:
    """The cards that were read from them stay."""
    if not access.may_delete(change.sender, change.table):
        raise Forbidden("not_starter")
    space.delete_photos(change.db, change.table.id)
