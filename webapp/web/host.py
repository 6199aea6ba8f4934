"""What the app asks of the machine that it runs on: the laptop, or the phone itself."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from flask import Flask

from vision.decks import TaughtDeck
from vision.options import ReadOptions
from webapp.entry.hand import ReadPhoto as ReadPhoto
from webapp.store.books import Kept

if TYPE_CHECKING:
    from vision.reader.runtime.protocols import Picture, Runtime

STORED_SIDE = 2000

Opener = Callable[[bytes, TaughtDeck], AbstractAsyncContextManager[tuple["Runtime", "Picture"]]]
"""Opens a stored photo with a deck's models. NumPy may be imported only after that."""
Job = Callable[[Opener], Awaitable[None]]


class Host(ABC):
    shared: bool
    """Whether other phones can join an evening."""
    teaches: bool = False
    """Whether the host has screens, named `teach`, for teaching a deck from suit photos."""

    @abstractmethod
    def is_owner(self) -> bool:
        """Whether the request comes from the machine that keeps the data, which may see every evening."""

    @abstractmethod
    def no_camera(self) -> str | None:
        """Why photos cannot be read here, in the player's language."""

    @abstractmethod
    def read_photo(self, upload: IO[bytes], name: str, options: ReadOptions, deck: TaughtDeck | None) -> ReadPhoto:
        """Call this before the request changes anything: the phone host ends it here, reads, and sends it again.

        It reads with what the deck has learnt. No deck means the usual one.
        """

    def later(self, job: Job) -> None:  # noqa: B027 (without a reader, nothing is learnt)
        """Run the job outside the request, and before the next photo is read. It may be begun more than once."""

    def check_models(self, folder: Path) -> None:  # noqa: B027 (a phone finds out when it first reads with them)
        """Raise `ModelError` if the models in this folder cannot be loaded."""

    def register(self, app: Flask) -> None:  # noqa: B027 (a host need not have any)
        """Add the host's own screens."""

    def origin_for_phones(self) -> str | None:
        """Where other phones reach this host, if not at the address that this request used."""
        return None

    def site(self) -> str:
        """The address of the site for phones, which the family's link opens. Empty if there is none."""
        return ""

    def link_keys(self, kept: Kept) -> bytes:
        """What the family's link carries for the relays."""
        return b""

    def in_chat_app(self) -> bool:
        """Whether the scores lie in a chat app's own browser, where the real one cannot see them."""
        return False

    def news(self, table_id: int) -> object:
        """It differs once the host has something new to show on the evening's pages."""
        return None

    def forget_table(self, table_id: int) -> None:  # noqa: B027 (a host need not keep anything)
        """The table has been deleted."""

    def news_in_link(self, kept: Kept, source: Mapping[str, Any]) -> str:
        """What accepting a link does to a kept book besides its changes, in the player's language."""
        return ""
