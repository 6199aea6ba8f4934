"""Trains the two models and exports them. It needs torch and ultralytics."""
