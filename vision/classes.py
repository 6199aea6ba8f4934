"""The cards that the reader can name, in the order of the models' outputs."""

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
JOKER = "MAN"
CARDS = (*(rank + suit for rank in RANKS for suit in SUITS), JOKER)
