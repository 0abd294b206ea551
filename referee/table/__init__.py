"""What the game knows about a table: from pieces to a Reading, and from that to a verdict."""
