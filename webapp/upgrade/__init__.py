"""Turns what earlier versions stored into changes: version 1 files, and score files of schemas 1 and 2."""
