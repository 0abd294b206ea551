"""Names for the arrays and points that travel between modules."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[Any]  # bytes: rows, columns, then blue, green and red
Mask = NDArray[Any]  # rows and columns, from 0 to 1
Homography = NDArray[Any]  # 3 x 3
Point = tuple[float, float]
