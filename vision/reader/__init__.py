"""From a photo to its cards. `pipeline` has the stages in order, and `tuning` their constants."""
