"""The files on every drive that give no text."""

from __future__ import annotations

import io

import pypdfium2
from PIL import ExifTags, Image, ImageDraw, ImageFilter
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tools.make_sample_corpus.pdf import describe, pdf
from tools.make_sample_corpus.plan import Sample
from tools.make_sample_corpus.word import docx

INDD_SIGNATURE = bytes.fromhex("0606edf5d81d46e5bd31efe7fe74b71d") + b"DOCUMENT"


def locked_pdf(sample: Sample) -> bytes:
    return pdf(sample, password="larkmoor")


def scanned_pdf(sample: Sample) -> bytes:
    paper = pypdfium2.PdfDocument(pdf(sample))[0].render(scale=2).to_pil()
    skewed = paper.convert("L").rotate(0.7, Image.Resampling.BICUBIC, fillcolor=255)
    saved = io.BytesIO()
    canvas = Canvas(saved, pagesize=A4, invariant=True)
    describe(canvas, sample)
    canvas.drawImage(ImageReader(skewed), 0, 0, *A4)
    canvas.save()
    return saved.getvalue()


def truncated_docx(sample: Sample) -> bytes:
    """Cut off before the text begins, as by a copy that was interrupted."""
    whole = docx(sample)
    return whole[: whole.index(b"word/document.xml")]


def indd(_: Sample) -> bytes:
    """Only InDesign can write this format, so the file has its signature and nothing else."""
    return INDD_SIGNATURE.ljust(8192, b"\0")


def photo(sample: Sample) -> bytes:
    """A cup of espresso on a table, from above."""
    picture = Image.new("RGB", (900, 600), "#8a5a36")
    draw = ImageDraw.Draw(picture)
    draw.circle((465, 318), 235, "#5c3a22")
    draw.circle((450, 300), 230, "#e9e4dc")
    draw.rounded_rectangle((560, 275, 665, 325), 22, "#fdfcfa")
    for radius, colour in ((152, "#cfc8bd"), (145, "#fdfcfa"), (122, "#6b3a17"), (110, "#c58a48")):
        draw.circle((450, 300), radius, colour)
    exif = Image.Exif()
    exif[ExifTags.Base.DateTime] = f"{sample.saved:%Y:%m:%d %H:%M:%S}"
    saved = io.BytesIO()
    picture.filter(ImageFilter.GaussianBlur(2)).save(saved, "JPEG", exif=exif)
    return saved.getvalue()
