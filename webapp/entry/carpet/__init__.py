"""From one photo of the whole table to a round: whose each pile is, who won, and what must still be asked."""
