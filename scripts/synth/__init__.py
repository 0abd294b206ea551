"""Invented editions of the game, rendered on invented tables, with exact truth."""
