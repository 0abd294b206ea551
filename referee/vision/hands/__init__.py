"""Arms, hands and fingers."""
