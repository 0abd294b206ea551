"""Frames in, events out. Nothing here knows players or scores."""
