"""Proposing labels from the pictures and from what the owner has told so far. Nothing here decides anything."""
