"""A request that is turned down, with the reason in the player's language."""

from http import HTTPStatus


class Refusal(Exception):
    """Nothing was changed; `message` says why."""

    status = HTTPStatus.UNPROCESSABLE_ENTITY

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Busy(Refusal):
    """The same request will work in a moment."""

    status = HTTPStatus.SERVICE_UNAVAILABLE
