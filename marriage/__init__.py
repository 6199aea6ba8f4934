"""The `marriage` command line."""
