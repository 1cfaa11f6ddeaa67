"""What lies on top of a page: filled-in form fields, and comments."""

from typing import Any

import pypdfium2.raw as pdfium

from dedup.extract.layout import TextLine
from dedup.extract.pdf.lines import Frame, string_from

_FIELDS_WITH_TEXT = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_COMMENTS = range(pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_INK + 1)  # shapes, highlights, stamps and ink


def add_annotations(page: Any, form: Any, frame: Frame, lines: list[TextLine]) -> bool:
    """Put the values of the page's fields among its lines, and tell whether the page has comments."""
    comments = False
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        try:
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            comments |= kind == pdfium.FPDF_ANNOT_TEXT or kind in _COMMENTS
            if value := _typed_text(annotation, kind, form):
                box = pdfium.FS_RECTF()
                pdfium.FPDFAnnot_GetRect(annotation, box)
                _insert(value, box, frame, lines)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
    return comments


def _typed_text(annotation: Any, kind: int, form: Any) -> str:
    if kind == pdfium.FPDF_ANNOT_FREETEXT:  # how people fill in a form that has no fields
        return string_from(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    is_field = form and kind == pdfium.FPDF_ANNOT_WIDGET
    if is_field and pdfium.FPDFAnnot_GetFormFieldType(form, annotation) in _FIELDS_WITH_TEXT:
        return string_from(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
    return ""


def _insert(value: str, box: Any, frame: Frame, lines: list[TextLine]) -> None:
    """Insert a field's value after its label: the nearest line that begins to its left or above it."""
    across, down = zip(frame.place(box.left, box.top), frame.place(box.right, box.bottom), strict=True)
    labels = [(line.top, at) for at, line in enumerate(lines) if line.top < sum(down) / 2 and line.left < max(across)]
    lines.insert(max(labels)[1] + 1 if labels else 0, TextLine(value, min(across), min(down), max(down)))
