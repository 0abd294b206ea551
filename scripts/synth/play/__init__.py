"""Evenings of play by simulated children: what they do, how it looks and how it sounds."""
