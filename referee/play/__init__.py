"""Rounds, commands, the log, and the one loop that every front end runs."""
