"""What a host supplies to the stages: the networks and the photo's pixels."""
