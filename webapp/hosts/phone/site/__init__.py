"""Builds the static site that holds the phone host."""
