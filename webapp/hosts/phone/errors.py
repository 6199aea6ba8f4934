"""What can go wrong in the browser."""


class BrowserError(Exception):
    """A JavaScript error, by its name."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class NoHeic(Exception):
    """Only Safari decodes HEIC."""
