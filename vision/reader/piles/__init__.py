"""Groups the cards of a whole table into hands."""
