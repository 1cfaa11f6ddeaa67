"""The check boxes that LibreOffice draws as a square, with its two diagonals if it is ticked."""

from typing import Any

import pypdfium2.raw as pdfium

from dedup.extract.pdf.calls import string_from
from dedup.extract.pdf.drawings import Drawings
from dedup.extract.pdf.fields import FieldValue
from dedup.extract.pdf.frame import Frame
from dedup.extract.pdf.lines import LineSpan
from dedup.text.marks import box

_SQUARE, _DIAGONAL = 5, 2  # their numbers of points


def take_drawn_boxes(document: Any, drawings: Drawings, frame: Frame, spans: list[LineSpan]) -> list[FieldValue]:
    """Return the boxes that stand in a line of text, and take them out of the shapes."""
    if not drawings.small_outlines or "LibreOffice" not in string_from(pdfium.FPDF_GetMetaText, document, b"Producer"):
        return []
    outlines = {at: (frame.box(corners), points) for at, (corners, points) in drawings.small_outlines.items()}
    boxes = []
    taken: set[int] = set()
    for at, (place, points) in outlines.items():
        if points == _SQUARE and any(span.baseline - span.size < place.middle < span.baseline for span in spans):
            crossed = all(
                other and other[1] == _DIAGONAL and abs(other[0].left - place.left) + abs(other[0].top - place.top) < 1
                for other in (outlines.get(at + 1), outlines.get(at + 2))
            )
            boxes.append(FieldValue(box(crossed), place))
            taken.update(range(at, at + (3 if crossed else 1)))
    drawings.shapes = [shape for at, shape in enumerate(drawings.shapes) if at not in taken]
    return boxes
