"""The part of teaching a deck that needs no torch: cutting out its cards, and checking them."""
