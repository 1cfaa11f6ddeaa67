"""Form fields: what they show, and where that goes among the page's text."""

import re
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from dedup.extract.layout import TextLine
from dedup.extract.pdf.calls import string_from
from dedup.extract.pdf.characters import Characters
from dedup.extract.pdf.frame import Box
from dedup.extract.pdf.lines import LineSpan
from dedup.text.marks import TICKED, UNTICKED, box

_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_WORD = re.compile(r"\S+")
_FARTHEST_LABEL = 2  # from its box, in type sizes


class FieldValue(NamedTuple):
    """What was filled in or typed on a page."""

    text: str
    place: Box


def field_text(form: Any, widget: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    state = string_from(pdfium.FPDFAnnot_GetStringValue, widget, b"AS")
    if kind in _BOXES or (kind < 0 and state):
        return box(state != "Off" if state else field_value(form, widget) not in ("", "Off"))
    if kind in _CHOICES:
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
        if chosen := [at for at in options if pdfium.FPDFAnnot_IsOptionSelected(form, widget, at)]:
            return " ".join(string_from(pdfium.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen).strip()
    return field_value(form, widget)


def field_value(form: Any, widget: Any) -> str:
    """Return the stored value, also of a field that the document's form does not list."""
    value = string_from(pdfium.FPDFAnnot_GetFormFieldValue, form, widget) if form else ""
    return value or string_from(pdfium.FPDFAnnot_GetStringValue, widget, b"V")


def put_before_label(entry: FieldValue, characters: Characters, spans: list[LineSpan]) -> bool:
    """Put a box before the word that closely follows it, as in "☒ Yes ☐ No". Tell whether there is one."""
    if entry.text not in (TICKED, UNTICKED):
        return False
    for span in spans:
        if span.baseline - span.size < entry.place.middle < span.baseline + span.size / 4:
            for word in _WORD.finditer(characters.text, span.start, span.end):
                gap = characters.origin(word.start())[0] - entry.place.right
                if -span.size / 2 < gap < span.size * _FARTHEST_LABEL:
                    characters.surround(word.start(), before=entry.text + " ")
                    return True
    return False


def put_after_label(entry: FieldValue, lines: list[TextLine]) -> None:
    """Insert an entry after its label: the nearest line that begins to its left or above it."""
    place = entry.place
    labels = [(line.top, at) for at, line in enumerate(lines) if line.top < place.middle and line.left < place.right]
    lines.insert(max(labels)[1] + 1 if labels else 0, TextLine(entry.text, place.left, place.top, place.bottom))
