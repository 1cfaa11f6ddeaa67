"""Word documents on the company's letterhead."""

from __future__ import annotations

import io
import zipfile

from docx import Document
from docx.document import Document as WordDocument
from docx.shared import Mm, Pt, RGBColor

from tools.make_sample_corpus.packing import zipped
from tools.make_sample_corpus.plan import BRAND_COLOUR, COMPANY, Sample

STYLES = {"title": "Title", "heading": "Heading 1", "paragraph": "Normal", "step": "List Number", "warning": "Quote"}


def docx(sample: Sample) -> bytes:
    document = _letterhead()
    for block in sample.blocks():
        if block.kind == "table":
            _add_table(document, block.rows)
        else:
            document.add_paragraph(block.text, STYLES[block.kind])
    properties = document.core_properties
    properties.title, properties.language, properties.comments = sample.title, sample.language, ""
    properties.author = properties.last_modified_by = sample.author
    properties.created = properties.modified = sample.saved
    saved = io.BytesIO()
    document.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()}, sample.date)


def _letterhead() -> WordDocument:
    document = Document()
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(25)
    section.header.paragraphs[0].text = COMPANY
    document.styles["Normal"].font.name = "Calibri"
    document.styles["Heading 1"].paragraph_format.space_before = Pt(12)
    for style in ("Title", "Heading 1", "Header", "Quote"):
        document.styles[style].font.color.rgb = RGBColor.from_string(BRAND_COLOUR)
    return document


def _add_table(document: WordDocument, rows: list[list[str]]) -> None:
    table = document.add_table(0, len(rows[0]), "Light List")
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.add_paragraph()
