"""What the start scripts install, and how."""
