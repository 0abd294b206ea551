"""Our own print-and-play edition."""
