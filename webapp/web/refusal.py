"""A request that is turned down, with the reason in the player's language."""

from http import HTTPStatus

from webapp.words.i18n import _


class Refusal(Exception):
    """Nothing was changed; `message` says why."""

    status = HTTPStatus.UNPROCESSABLE_ENTITY

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Stale(Refusal):
    """The form was drawn before another phone changed the same thing."""

    status = HTTPStatus.CONFLICT


class Busy(Refusal):
    """The same request will work in a moment."""

    status = HTTPStatus.SERVICE_UNAVAILABLE


def changed_elsewhere() -> Stale:
    return Stale(_("Another phone has just changed this. Look again, and tap again if it is still wrong."))
