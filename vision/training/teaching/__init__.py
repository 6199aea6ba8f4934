"""Fine-tunes the shipped models on one deck. It uses training, never the reverse."""
