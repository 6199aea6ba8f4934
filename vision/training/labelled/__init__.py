"""Labelled photos: labels.jsonl, YOLO datasets in and out, and metrics."""
