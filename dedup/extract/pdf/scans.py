"""Pages that are pictures of text, or whose text is gibberish."""

import re

import pypdfium2
import pypdfium2.raw as pdfium

from dedup.extract.layout import PageLayout
from dedup.extract.pdf.gibberish import is_gibberish
from dedup.settings import ReadSettings

_STAMP_LENGTH = 100  # scanners and archives add a line of real text, such as their name or a page number
_DPI = 300
_LONGEST_SIDE = 6000  # pixels


def recognise_scanned(document: pypdfium2.PdfDocument, pages: list[PageLayout], settings: ReadSettings) -> None:
    from dedup.extract.ocr import POINTS_PER_INCH, Recogniser

    recogniser = Recogniser(settings)
    for number, page in enumerate(pages):
        gibberish = is_gibberish(page)
        if gibberish or (_length(page) < _STAMP_LENGTH and _needs_ocr(document[number], page)):
            source = document[number]
            scale = min(_DPI / POINTS_PER_INCH, _LONGEST_SIDE / max(source.get_size()))
            picture = source.render(scale=scale, grayscale=True).to_pil()
            source.close()
            seen = recogniser.page(picture, scale * POINTS_PER_INCH)
            pages[number] = seen if gibberish and seen.lines else max(page, seen, key=_length)


def has_only_a_stamp(pages: list[PageLayout]) -> bool:
    """Tell whether the pages hold only a scanner's stamp, which would give all of its scans the same text."""
    if len(pages) < 2 or any(_length(page) >= _STAMP_LENGTH for page in pages):
        return False
    return len({re.sub(r"\d+", "", "".join(line.text for line in page.lines)) for page in pages} - {""}) <= 1


def _length(page: PageLayout) -> int:
    return sum(len(line.text) for line in page.lines)


def _needs_ocr(source: pypdfium2.PdfPage, page: PageLayout) -> bool:
    """Tell whether OCR may find more: letters drawn as outlines on a page without text, or else a large picture."""
    if not page.lines:
        return bool(pdfium.FPDFPage_CountObjects(source.raw))
    width, height = source.get_size()
    pictures = source.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM], max_depth=1)
    boxes = (picture.get_bounds() for picture in pictures)
    return bool(sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height / 2)
