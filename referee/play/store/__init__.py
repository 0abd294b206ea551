"""What is kept on the disk: the logs of games, their pictures and the roster."""
