"""A fallback for fonts that PDFium garbles without an error: pdfminer.six is much slower, but reads most of them."""

import io
import logging
import re
from collections.abc import Iterator

from dedup.extract.layout import PageLayout, TextLine

_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uefff\ufffd]")
_UNMAPPED_IN_PDFMINER = re.compile(r"\(cid:\d+\)")
_SAMPLED_LINES = 6
_GARBLED = 0.2
_MOST_FAILURES = 3


def reread_garbled(data: bytes, pages: list[PageLayout]) -> None:
    """Replace each garbled page that pdfminer reads better."""
    suspects = [number for number, page in enumerate(pages) if _garbled_share(page) > _GARBLED]
    failures = 0
    for number, other in zip(suspects, _pdfminer_pages(data, suspects), strict=False):
        if other.lines and _garbled_share(other) < _garbled_share(pages[number]) / 2:
            pages[number], failures = other, 0
        elif (failures := failures + 1) == _MOST_FAILURES:
            return


def _garbled_share(page: PageLayout) -> float:
    """Estimate how garbled a page is, from 0 to 1, by a sample of lines from all over it."""
    sample = " ".join([line.text for line in page.lines[:: len(page.lines) // _SAMPLED_LINES + 1]])
    unmapped = 0 if sample.isprintable() else len(_UNMAPPED.findall(sample)) / len(sample)
    if len(sample) < sample.count(" ") * 3.5:
        words = sample.split()
        scraps = sum(len(word) <= 2 and word.isalpha() and word < "\u0590" for word in words)  # Latin to Cyrillic
        if scraps >= max(8, len(words) * 0.75):
            return 1
    return max(unmapped, page.guessed)


def _pdfminer_pages(data: bytes, numbers: list[int]) -> Iterator[PageLayout]:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    try:
        for layout in extract_pages(io.BytesIO(data), page_numbers=set(numbers), laparams=LAParams(all_texts=True)):
            yield PageLayout(layout.height, _lines(layout, layout.height))
    except Exception:  # it is the stricter parser, and PDFium's text is better than none
        return


def _lines(item: object, height: float) -> list[TextLine]:
    from pdfminer.layout import LTChar, LTContainer, LTTextLine

    if isinstance(item, LTTextLine):
        drawn = "".join(character.get_text() for character in item if isinstance(character, LTChar))
        # Where the file has spaces of its own, a flood of others guessed from gaps between letters is wrong.
        flooded = 0 < 2 * drawn.strip().count(" ") < item.get_text().count(" ")
        text = _UNMAPPED_IN_PDFMINER.sub("\0", drawn if flooded else item.get_text()).strip()
        return [TextLine(text, item.x0, height - item.y1, height - item.y0)] if text else []
    return [line for child in item for line in _lines(child, height)] if isinstance(item, LTContainer) else []
