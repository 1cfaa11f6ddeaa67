"""What lies on top of a page: form fields, links, comments and attached files."""

import ctypes
from collections import defaultdict
from typing import Any
from zlib import crc32

import pypdfium2
import pypdfium2.raw as pdfium

from dedup.extract.extras import Extras, bare_address
from dedup.extract.layout.page import BREAK_HYPHEN
from dedup.extract.pdf.calls import name_from, start_of, stream_from, string_from
from dedup.extract.pdf.characters import Characters
from dedup.extract.pdf.drawings import Drawings, rounded
from dedup.extract.pdf.fields import FieldValue, field_text, field_value
from dedup.extract.pdf.frame import Box, Corners
from dedup.extract.pdf.pictures import Pictures
from dedup.text.marks import UNTICKED

_COMMENTS = (pdfium.FPDF_ANNOT_TEXT, *range(pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_INK + 1))
_MEDIA = (
    pdfium.FPDF_ANNOT_SOUND,
    pdfium.FPDF_ANNOT_MOVIE,
    pdfium.FPDF_ANNOT_SCREEN,
    pdfium.FPDF_ANNOT_THREED,
    pdfium.FPDF_ANNOT_RICHMEDIA,
)
_FIELD_EVENTS = range(pdfium.FPDF_ANNOT_AACTION_KEY_STROKE, pdfium.FPDF_ANNOT_AACTION_CALCULATE + 1)
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_LONGEST_LABEL = 4000


class Annotations:
    """A page's annotations. What is not text goes into the extras."""

    def __init__(self, document: pypdfium2.PdfDocument, characters: Characters, extras: Extras, number: int) -> None:
        self.entries: list[FieldValue] = []
        self.struck: list[Box] = []
        self._document, self._characters, self._extras, self._number = document, characters, extras, number
        self._labels: defaultdict[str, str] = defaultdict(str)  # a link that wraps is one annotation for each line

    def read(self, page: Any, pictures: Pictures) -> None:
        for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
            if annotation := pdfium.FPDFPage_GetAnnot(page, number):
                try:
                    self._add(annotation, pictures)
                finally:
                    pdfium.FPDFPage_CloseAnnot(annotation)
        self.entries.sort(key=lambda entry: entry.place.left)
        for target, label in self._labels.items():
            spellings = (bare_address(label.replace(BREAK_HYPHEN, hyphen)) for hyphen in ("", "-"))
            is_spelled_out = any(bare_address(target) in spelling for spelling in spellings)
            self._extras.add_link(target, target if is_spelled_out else "")

    def _add(self, annotation: Any, pictures: Pictures) -> None:
        kind, extras = pdfium.FPDFAnnot_GetSubtype(annotation), self._extras
        if kind == pdfium.FPDF_ANNOT_LINK:
            self._add_link(annotation)
        elif kind == pdfium.FPDF_ANNOT_WIDGET:
            self._add_field(annotation, pictures)
        elif kind == pdfium.FPDF_ANNOT_FILEATTACHMENT:
            extras.add("attachments", [file_checksum(pdfium.FPDFAnnot_GetFileAttachment(annotation))])
            extras.add("remarks", [_value(annotation, b"Contents")])
        elif kind in _COMMENTS:
            self._add_comment(annotation, kind, pictures)
        elif kind != pdfium.FPDF_ANNOT_POPUP:  # the window of a comment
            extras.opaque |= kind in _MEDIA
            extras.add("other", [(kind, self._place(annotation), _look(annotation, pictures))])

    def _add_link(self, annotation: Any) -> None:
        action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
        kind = pdfium.FPDFAction_GetType(action) if action else pdfium.PDFACTION_GOTO
        if kind == pdfium.PDFACTION_URI:
            target = name_from(pdfium.FPDFAction_GetURIPath, self._document.raw, action)
            self._labels[target] += "".join(map(self._text_within, _areas(annotation)))
        elif kind in (pdfium.PDFACTION_REMOTEGOTO, pdfium.PDFACTION_LAUNCH):
            self._labels[name_from(pdfium.FPDFAction_GetFilePath, action)] += self._text_within(_corners(annotation))
        elif kind != pdfium.PDFACTION_GOTO:
            self._extras.add("other", [("action", self._place(annotation))])

    def _add_field(self, widget: Any, pictures: Pictures) -> None:
        form, corners = self._document.formenv, _corners(widget)
        text = field_text(form, widget)
        other: list[object] = []
        if pdfium.FPDFAnnot_GetFlags(widget) & _UNSEEN:
            other.append(text and (self._place(widget), text))
        elif text:
            self.entries.append(FieldValue(text, self._characters.frame.box(corners)))
            # Which field holds a value counts too, and a box can store another value than it shows.
            stored = field_value(form, widget) if text == UNTICKED else ""
            other.append((self._place(widget), stored.removeprefix("Off")))
        elif pdfium.FPDFAnnot_GetFormFieldType(form, widget) in (
            pdfium.FPDF_FORMFIELD_PUSHBUTTON,
            pdfium.FPDF_FORMFIELD_SIGNATURE,
        ):
            other.append(_look(widget, pictures))
        if form:
            script_of = pdfium.FPDFAnnot_GetFormAdditionalActionJavaScript
            other += [string_from(script_of, form, widget, event) for event in _FIELD_EVENTS]
        self._extras.add("other", other)

    def _add_comment(self, annotation: Any, kind: int, pictures: Pictures) -> None:
        frame, said = self._characters.frame, _value(annotation, b"Contents") or _value(annotation, b"RC")
        self._extras.comments = True
        is_seen = not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN
        if kind == pdfium.FPDF_ANNOT_FREETEXT and is_seen and (typed := _value(annotation, b"Contents")):
            self.entries.append(
                FieldValue(typed, frame.box(_corners(annotation)))
            )  # how a form without fields is filled in
            said = ""
        elif kind == pdfium.FPDF_ANNOT_STRIKEOUT and is_seen:
            self.struck += map(frame.box, _areas(annotation))
        remark = [kind, is_seen, self._place(annotation), said, _value(annotation, b"State"), _strokes(annotation)]
        if kind == pdfium.FPDF_ANNOT_STAMP:
            remark += [_value(annotation, b"Name"), _look(annotation, pictures)]
        self._extras.add("remarks", [remark])

    def _place(self, annotation: Any) -> tuple[int, str]:
        return self._number, rounded(_corners(annotation))

    def _text_within(self, corners: Corners) -> str:
        """Return the text in an area, without white space. A margin keeps out the lines above and below."""
        left, bottom, right, top = corners
        margin = min(right - left, top - bottom) / 10
        across, down = (margin, 0.0) if self._characters.frame.turns % 2 else (0.0, margin)
        buffer = bytearray(2 * _LONGEST_LABEL)
        area = left + across, top - down, right - across, bottom + down
        units = pdfium.FPDFText_GetBoundedText(self._characters.raw, *area, start_of(buffer), _LONGEST_LABEL)
        text = buffer[: 2 * units].decode("utf-16-le", "replace").rstrip("\0")
        return "".join(text.split()).replace("\x02", BREAK_HYPHEN)


def file_checksum(attachment: Any) -> int:
    return crc32(stream_from(pdfium.FPDFAttachment_GetFile, attachment))


def _value(annotation: Any, key: bytes) -> str:
    return string_from(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _corners(annotation: Any) -> Corners:
    box = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, box)
    return min(box.left, box.right), min(box.bottom, box.top), max(box.left, box.right), max(box.bottom, box.top)


def _areas(annotation: Any) -> list[Corners]:
    """Return the area of each line that an annotation covers."""
    areas, quad = [], pdfium.FS_QUADPOINTSF()
    for number in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(annotation, number, quad):
            across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            areas.append((min(across), min(up), max(across), max(up)))
    return areas or [_corners(annotation)]


def _strokes(annotation: Any) -> list[int]:
    """Return checksums of the points of ink, a polygon or a line."""
    getters = [(pdfium.FPDFAnnot_GetVertices, [annotation])]
    strokes = range(pdfium.FPDFAnnot_GetInkListCount(annotation))
    getters += [(pdfium.FPDFAnnot_GetInkListPath, [annotation, number]) for number in strokes]
    ends = (pdfium.FS_POINTF * 2)()
    pdfium.FPDFAnnot_GetLine(annotation, ctypes.byref(ends[0]), ctypes.byref(ends[1]))
    checksums = [crc32(ends)]
    for getter, arguments in getters:
        points = (pdfium.FS_POINTF * getter(*arguments, None, 0))()
        getter(*arguments, points, len(points))
        checksums.append(crc32(points))
    return checksums


def _look(annotation: Any, pictures: Pictures) -> object:
    """Describe how an annotation is drawn: its instructions, and the objects that they lead to."""
    drawings = Drawings(pictures)
    drawings.add_annotation(annotation)
    instructions = string_from(pdfium.FPDFAnnot_GetAP, annotation, pdfium.FPDF_ANNOT_APPEARANCEMODE_NORMAL)
    return (instructions.split(), drawings.shapes, drawings.pictures) if instructions else ""
