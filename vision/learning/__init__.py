"""Learning by playing: what confirmed hands show of a deck, kept as small pictures and matched on top of the models.

`examples`, `png` and `memory` need only the standard library, and the rest only NumPy.
"""
