"""Which taught picture a piece is."""
