"""The public name of `recall`."""

from vision.decks.adapter import recall

__all__ = ["recall"]
