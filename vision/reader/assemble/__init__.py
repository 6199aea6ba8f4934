"""The third stage: which indices make one card, and how sure that is."""
