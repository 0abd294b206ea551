"""Arrays in, a Reading out. No user files, and no rulings."""
