"""Measuring accuracy on rendered scenes and games."""
