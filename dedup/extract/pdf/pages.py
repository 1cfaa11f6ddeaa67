"""The pages: their lines, and what else they show."""

from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
import xxhash

from dedup.extract.extras import Extras
from dedup.extract.layout import PageLayout
from dedup.extract.pdf.annotations import Annotations
from dedup.extract.pdf.boxes import take_drawn_boxes
from dedup.extract.pdf.characters import Characters, upright_characters
from dedup.extract.pdf.drawings import Drawings, rounded
from dedup.extract.pdf.fields import put_after_label, put_before_label
from dedup.extract.pdf.lines import find_spans, text_lines
from dedup.extract.pdf.marks import colour_changes, raise_numbers, strike_out
from dedup.extract.pdf.pictures import Pictures
from dedup.extract.pdf.spelling import repair_words
from dedup.extract.pdf.symbols import spell_symbols

_PAGE_EVENTS = (pdfium.FPDFPAGE_AACTION_OPEN, pdfium.FPDFPAGE_AACTION_CLOSE)


def read_pages(
    document: pypdfium2.PdfDocument, extras: Extras, pictures: Pictures, even_without_text: bool
) -> list[PageLayout]:
    """Return the pages' lines, and add the rest to the extras.

    Pages without text come last, and a scan gives no pages unless they are asked for: its pictures are slow to unpack.
    """

    def read(number: int, needs_text: bool) -> PageLayout | None:
        page = pdfium.FPDF_LoadPage(document.raw, number)  # raw calls spare the cost of wrapper objects
        if not page:
            raise ValueError(f"page {number + 1} cannot be loaded")
        try:
            with upright_characters(page) as characters:
                if needs_text and not characters.text and not pdfium.FPDFPage_GetAnnotCount(page):
                    return None
                return _read(document, page, characters, number, pictures, extras)
        finally:
            pdfium.FPDF_ClosePage(page)

    pages = [read(number, not even_without_text) for number in range(len(document))]
    return (
        [layout for number, page in enumerate(pages) if (layout := page or read(number, False))] if any(pages) else []
    )


def _read(
    document: pypdfium2.PdfDocument, page: Any, characters: Characters, number: int, pictures: Pictures, extras: Extras
) -> PageLayout:
    drawings = Drawings(pictures)
    drawings.add_page(page)
    annotations = Annotations(document, characters, extras, number)
    annotations.read(page, pictures)
    spans = find_spans(characters)
    repair_words(characters)
    raise_numbers(characters, spans)
    bullets = spell_symbols(characters, spans, drawings.symbol_runs)
    rules = [box for box in map(characters.frame.box, drawings.rules) if box.right - box.left > box.bottom - box.top]
    drawings.shapes += map(rounded, strike_out(characters, spans, rules, annotations.struck))
    entries = annotations.entries or take_drawn_boxes(document.raw, drawings, characters.frame, spans)
    entries = [entry for entry in entries if not put_before_label(entry, characters, spans)]
    lines, aside = text_lines(characters, spans, bool(pdfium.FPDFCatalog_IsTagged(document.raw)))
    layout = PageLayout(characters.frame.height, lines, characters.guessed_share(), characters.frame.turns)
    for entry in entries:
        put_after_label(entry, lines)
    extras.add("pictures", [(number, picture) for picture in drawings.pictures])
    extras.add("formatting", colour_changes(characters, drawings.coloured_runs))
    extras.add("other", bullets + aside)
    extras.add(
        "other", [("action", number, event) for event in _PAGE_EVENTS if pdfium.FPDF_GetPageAAction(page, event)]
    )
    if drawings.shapes:
        extras.add("other", [(number, xxhash.xxh3_64_hexdigest(repr(drawings.shapes).encode()))])
    return layout
