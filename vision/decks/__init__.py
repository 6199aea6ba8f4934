"""What a table has taught: the shelf of decks, their examples, and the file that carries them.

Keeping and moving decks needs only the standard library. Learning and matching need only NumPy.
"""

from vision.decks.shelf import LONGEST_NAME, MOST_DECKS, USUAL, DeckError, DeckShelf, TaughtDeck, checked_name

__all__ = ["LONGEST_NAME", "MOST_DECKS", "USUAL", "DeckError", "DeckShelf", "TaughtDeck", "checked_name"]
