"""Where pieces are, and their outlines."""
