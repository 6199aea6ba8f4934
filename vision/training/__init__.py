"""Draws scenes, trains the two models and exports them. Only this package imports torch or ultralytics."""
