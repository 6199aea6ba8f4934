"""Trains the models and exports them. It needs torch and ultralytics."""
