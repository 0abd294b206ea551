"""Teaching, and the stored box."""
