"""Packing a round that went wrong into one file, and playing such a file again."""
