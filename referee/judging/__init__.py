"""Judging a round: what happened on the table goes in, and moves of the game come out. No pictures."""
