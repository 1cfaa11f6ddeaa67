"""PDFium garbles some fonts without an error. pdfminer.six is much slower, and reads most of those."""

from __future__ import annotations

import io
import logging
import re

from dedup.extract.pdf.lines import Line, Page

_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uefff\ufffd]")
_UNMAPPED_IN_PDFMINER = re.compile(r"\(cid:\d+\)")
_SAMPLED_LINES = 12
_GARBLED = 0.1


def garbling(pages: list[Page]) -> float:
    """From 0 to 1, judged by lines from all over the document."""
    lines = [line for page in pages for line in page.lines]
    sample = " ".join([line.text for line in lines[:: len(lines) // _SAMPLED_LINES + 1]])
    if not sample:
        return 0
    unmapped = 0 if sample.isprintable() else len(_UNMAPPED.findall(sample)) / len(sample)
    spaces = sample.count(" ")
    if spaces > 20 and len(sample) < spaces * 2.8 and sum(map(str.isalpha, sample)) > spaces * 0.8:
        return max(unmapped, spaces / len(sample))  # letters that are spaced out, as if each were a word
    return unmapped


def is_garbled(pages: list[Page]) -> bool:
    return garbling(pages) > _GARBLED


def second_reading(data: bytes, pages: list[Page]) -> list[Page]:
    """The better of PDFium's pages and pdfminer's."""
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    try:
        layouts = extract_pages(io.BytesIO(data), laparams=LAParams(all_texts=True))
        others = [Page(layout.height, _lines(layout, layout.height)) for layout in layouts]
    except Exception:  # it is the stricter parser, and PDFium's text is better than none
        return pages
    better = len(others) == len(pages) and any(page.lines for page in others) and garbling(others) < garbling(pages)
    return others if better else pages


def _lines(item: object, height: float) -> list[Line]:
    from pdfminer.layout import LTContainer, LTTextLine

    if isinstance(item, LTTextLine):
        text = _UNMAPPED_IN_PDFMINER.sub("\0", item.get_text()).strip()
        return [Line(text, item.x0, height - item.y1, item.x1, height - item.y0)] if text else []
    return [line for child in item for line in _lines(child, height)] if isinstance(item, LTContainer) else []
