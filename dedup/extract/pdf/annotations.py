"""What lies on top of a page: filled-in form fields, and comments."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as pdfium

from dedup.extract.layout import Line
from dedup.extract.pdf.lines import Frame

_FIELDS_WITH_TEXT = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_COMMENTS = range(pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_INK + 1)  # shapes, highlights, stamps and ink


def add_annotations(page: Any, form: Any, frame: Frame, lines: list[Line]) -> bool:
    """Put the values of the page's fields among its lines. Returns whether the page has comments."""
    comments = False
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        try:
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            comments |= kind == pdfium.FPDF_ANNOT_TEXT or kind in _COMMENTS
            if value := _typed_text(annotation, kind, form):
                box = pdfium.FS_RECTF()
                pdfium.FPDFAnnot_GetRect(annotation, box)
                _insert(frame.line(value, box, box), lines)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
    return comments


def _typed_text(annotation: Any, kind: int, form: Any) -> str:
    if kind == pdfium.FPDF_ANNOT_FREETEXT:  # how people fill in a form that has no fields
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    is_field = form and kind == pdfium.FPDF_ANNOT_WIDGET
    if is_field and pdfium.FPDFAnnot_GetFormFieldType(form, annotation) in _FIELDS_WITH_TEXT:
        return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
    return ""


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, pdfium.FPDF_WIDESTRING), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace").strip()


def _insert(value: Line, lines: list[Line]) -> None:
    """After its label: the nearest line that begins to its left or above it."""
    middle = (value.top + value.bottom) / 2
    labels = [(line.top, at) for at, line in enumerate(lines) if line.top < middle and line.left < value.right]
    lines.insert(max(labels)[1] + 1 if labels else 0, value)
