"""The documented way to read with what a deck has learnt: `adapter.recall`."""
