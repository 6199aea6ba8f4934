"""Everything that a player reads, in each language."""
