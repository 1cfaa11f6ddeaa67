"""Places on a page."""

from __future__ import annotations

from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from msgspec import Struct

Corners = tuple[float, float, float, float]  # two opposite corners in the file's own coordinates: x, y, x, y


class Box(NamedTuple):
    """A rectangle, in points from the top left corner of the page as it is read."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Frame(Struct, gc=False):
    """The visible part of a page in the file's own coordinates, and how many quarter turns it is read with."""

    left: float
    top: float
    right: float
    bottom: float
    turns: int

    @classmethod
    def of(cls, page: Any) -> Frame:
        box = pdfium.FS_RECTF()
        pdfium.FPDF_GetPageBoundingBox(page, box)
        return cls(box.left, box.top, box.right, box.bottom, pdfium.FPDFPage_GetRotation(page))

    @property
    def width(self) -> float:
        return self.top - self.bottom if self.turns % 2 else self.right - self.left

    @property
    def height(self) -> float:
        return self.right - self.left if self.turns % 2 else self.top - self.bottom

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Return how far from the left edge and from the top a point is."""
        if self.turns == 0:
            return x - self.left, self.top - y
        if self.turns == 1:
            return y - self.bottom, x - self.left
        if self.turns == 2:
            return self.right - x, y - self.bottom
        return self.top - y, self.right - x

    def box(self, corners: Corners) -> Box:
        (left, top), (right, bottom) = self.place(*corners[:2]), self.place(*corners[2:])
        if left > right:
            left, right = right, left
        return Box(left, top, right, bottom) if top < bottom else Box(left, bottom, right, top)
