"""Pixels in, observations out. Labels are opaque here."""
