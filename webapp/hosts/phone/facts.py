"""What the page knows about its browser, and sends with each request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from flask import has_request_context, request

ENVIRON_KEY = "marriage.facts"


@dataclass(frozen=True)
class Facts:
    reader: Literal["arriving", "interrupted", "full", "ready", "unsound"] = "arriving"
    progress: float = 0
    """How much of the reader has arrived."""
    offline: Literal["", "ready", "impossible"] = ""
    kept: bool = False
    """Whether the browser has promised not to clear the site's storage. A private window never does."""
    site: str = ""
    ios: bool = False
    in_chat_app: bool = False
    watcher: bool = False
    """Whether this phone has only watched so far, and so does without the reader."""
    installed: bool = False
    can_install: bool = False
    camera_lost: bool = False
    """Whether the page was closed while the camera was open."""
    last_backup: str = ""
    """When a backup file last reached the player."""
    backup_unseen: bool = False
    """Whether one was downloaded, which can fail without a sign, and the player has not yet said that it is there."""
    relays: bool = False
    """Whether the site was built with any."""
    steps: Mapping[str, tuple[bool | None, int]] = field(default_factory=dict)
    """By book, whether it is in step, and since when in milliseconds."""
    redraws: int = 0
    """Rises when a relay brings something, so that the page is drawn again."""
    languages: Sequence[str] = ()

    @property
    def backed_up(self) -> datetime | None:
        return datetime.fromisoformat(self.last_backup).astimezone() if self.last_backup else None


def facts() -> Facts:
    found: Facts = request.environ.get(ENVIRON_KEY, Facts()) if has_request_context() else Facts()
    return found
