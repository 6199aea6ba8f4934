"""What a host supplies to the stages: networks, the solver and pixel operations."""
