"""Reading and writing files safely: limits, clear errors, and writes that are all or nothing."""
