"""PDF documents on the company's letterhead."""

from __future__ import annotations

import io
from functools import partial
from html import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Table

from tools.make_sample_corpus.plan import BRAND_COLOUR, COMPANY, TINT, Block, Sample

BRAND, PALE = HexColor(f"#{BRAND_COLOUR}"), HexColor(f"#{TINT}")
BODY = ParagraphStyle("paragraph", fontName="Helvetica", fontSize=11, leading=16, spaceAfter=8)
HEADING = ParagraphStyle("heading", BODY, fontName="Helvetica-Bold", fontSize=14, textColor=BRAND, spaceBefore=14)
HEADING.keepWithNext = True
STYLES = {
    "title": ParagraphStyle("title", HEADING, fontSize=26, leading=32, spaceAfter=14),
    "heading": HEADING,
    "paragraph": BODY,
    "step": ParagraphStyle("step", BODY, leftIndent=16, spaceAfter=4),
    "warning": ParagraphStyle("warning", BODY, backColor=PALE, borderPadding=8, spaceBefore=16, spaceAfter=18),
}
TABLE_STYLE = [
    ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold"),
    ("LINEBELOW", (0, 0), (-1, 0), 1, BRAND),
    ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, PALE]),
]


def pdf(sample: Sample, password: str | None = None) -> bytes:
    saved = io.BytesIO()
    document = SimpleDocTemplate(saved, pagesize=A4, invariant=True, encrypt=password, lang=sample.language)
    decorate = partial(_letterhead, sample)
    document.build([_flowable(block) for block in sample.blocks()], onFirstPage=decorate, onLaterPages=decorate)
    return saved.getvalue()


def describe(canvas: Canvas, sample: Sample) -> None:
    canvas.setTitle(sample.title)
    canvas.setAuthor(sample.author)
    canvas.setSubject("")
    canvas.setCreator(COMPANY)
    canvas.setDateFormatter(lambda *_: f"D:{sample.saved:%Y%m%d%H%M%S}Z")


def _letterhead(sample: Sample, canvas: Canvas, _: SimpleDocTemplate) -> None:
    """A band of colour without words, so that the PDF holds no text that its source lacks."""
    describe(canvas, sample)
    canvas.setFillColor(BRAND)
    canvas.rect(0, A4[1] - 36, A4[0], 36, stroke=False, fill=True)


def _flowable(block: Block) -> Flowable:
    if block.kind == "table":
        return Table(block.rows, style=TABLE_STYLE, hAlign="LEFT", spaceBefore=6, spaceAfter=14)
    return Paragraph(escape(block.text), STYLES[block.kind], bulletText="•" if block.kind == "step" else None)
