"""Drawn scenes of invented decks, for training and for tests. No torch."""
