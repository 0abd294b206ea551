"""Following a game as it is played."""
