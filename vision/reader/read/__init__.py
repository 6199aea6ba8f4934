"""The second stage: what each index says."""
