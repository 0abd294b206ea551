"""Words and overlays for the players."""
