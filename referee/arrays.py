"""Names for the arrays and points that travel between modules."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float]
