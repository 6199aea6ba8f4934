"""Which cards meld, and the best way to arrange a hand."""
