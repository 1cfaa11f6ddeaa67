"""A fallback for fonts that PDFium garbles without an error: pdfminer.six is much slower, but reads most of them."""

import io
import logging
import re
from collections.abc import Iterator

from dedup.extract.extras import Extras
from dedup.extract.layout import PageLayout, TextLine
from dedup.extract.pdf.gibberish import UNMAPPED

_UNMAPPED_IN_PDFMINER = re.compile(r"\(cid:\d+\)")
_SAMPLED_LINES = 6
_GARBLED = 0.2
_MOST_FAILURES = 3


def reread_garbled(data: bytes, pages: list[PageLayout], extras: Extras) -> None:
    """Replace each garbled page that pdfminer reads better."""
    suspects = {number: page.turns for number, page in enumerate(pages) if _garbled_share(page) > _GARBLED}
    failures = 0
    for number, other in zip(suspects, _pdfminer_pages(data, suspects), strict=False):
        if other.lines and _garbled_share(other) < _garbled_share(pages[number]) / 2:
            extras.add("other", [line.text for line in pages[number].lines])  # pdfminer sees no fields or marks
            pages[number], failures = other, 0
        elif (failures := failures + 1) == _MOST_FAILURES:
            return


def _garbled_share(page: PageLayout) -> float:
    """Estimate how garbled a page is, from 0 to 1, by a sample of lines from all over it."""
    sample = " ".join([line.text for line in page.lines[:: len(page.lines) // _SAMPLED_LINES + 1]])
    unmapped = 0 if sample.isprintable() else len(UNMAPPED.findall(sample)) / len(sample)
    if len(sample) < sample.count(" ") * 3.5:
        words = sample.split()
        scraps = sum(len(word) <= 2 and word.isalpha() and word < "\u0590" for word in words)  # Latin to Cyrillic
        if scraps >= max(8, len(words) * 0.75):
            return 1
    return max(unmapped, page.guessed)


def _pdfminer_pages(data: bytes, turns: dict[int, int]) -> Iterator[PageLayout]:
    """Read the pages that `turns` has, each turned upright."""
    from pdfminer.converter import PDFPageAggregator
    from pdfminer.layout import LAParams
    from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
    from pdfminer.pdfpage import PDFPage

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    resources = PDFResourceManager()
    collector = PDFPageAggregator(resources, laparams=LAParams(all_texts=True))
    try:
        for page, turn in zip(PDFPage.get_pages(io.BytesIO(data), set(turns)), turns.values(), strict=False):
            page.rotate = turn * 90
            PDFPageInterpreter(resources, collector).process_page(page)
            layout = collector.get_result()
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
