"""The models' classes, in the order of their outputs."""

from scoring.cards import RANKS, SUITS, Card

__all__ = ["CARDS", "CLASS_CARDS", "CROP_SIDE", "JOKER", "JOKER_CLASS", "KINDS", "RANKS", "SUITS"]

JOKER = "MAN"
CLASS_CARDS = (*(Card(rank, suit) for rank in RANKS for suit in SUITS), Card(JOKER))
CARDS = tuple(map(str, CLASS_CARDS))
"""The label of each of CLASS_CARDS, as datasets and drawn scenes spell it."""
JOKER_CLASS = len(CLASS_CARDS) - 1

KINDS = (*RANKS, JOKER, "none")
"""What the reader model may take a crop for, before its suit."""
CROP_SIDE = 64
