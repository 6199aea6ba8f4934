"""What is wrong with a round: faults stop it from being scored, and warnings do not."""
