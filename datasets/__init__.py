"""Recipes for what training draws and trains, shipped as data."""
