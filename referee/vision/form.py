"""What kind of object a piece is, whatever is printed on it."""

from enum import StrEnum


class Form(StrEnum):
    TILE = "tile"
    DIE = "die"
    HOUSE = "house"
    GAP = "gap"  # a place of the ring at which nothing was seen
