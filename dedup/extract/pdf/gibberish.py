"""Text in fonts that do not say which letters their glyphs are. It looks right on the page and is noise in the file."""

import re
from functools import cache
from zlib import crc32

from dedup.errors import UnreadableError
from dedup.extract.layout import PageLayout
from dedup.model.documents import Status
from dedup.settings import ReadSettings

_CONTROLS = "\x00-\x08\x0e-\x1f\x7f-\x9f"
UNMAPPED = re.compile(f"[{_CONTROLS}\ue000-\uefff\ufffd]")
_DROPPED = re.compile(f"[{_CONTROLS}]")
# Glyphs that are numbered as they first occur come out as runs of signs or of accented letters.
_NOISE = re.compile(
    f"[{_CONTROLS}\ue000-\uf8ff\ufffd]|([!\"#$%&'*+;<=>?@\\\\^`|~¡-¿])(?!\\1)(?=\\S)|[À-ɏ](?=[À-ɏ]{{2}})"
)
_NOISY, _NOISY_IF_GUESSED = 0.25, 0.08
_SHORTEST = 20
# Most fonts number their glyphs in ASCII's order but from near zero, so "The" comes out as "7KH" or "5IF".
_SHIFTS = [{code: code + by for code in range(33 - by, 127 - by) if code != 32} for by in range(27, 33)]
_SMALL_LETTER, _LATIN_WORD = re.compile("[a-z]"), re.compile("[a-z]{3,}")
_FEWEST_STOPWORDS, _STOPWORD_SHARE = 4, 0.15
_SAMPLED_LINES = 6
_REMEDY = "Its text is gibberish, as its fonts do not say which letters they show. "


def is_gibberish(page: PageLayout) -> bool:
    return _is_noise(page) or _is_shifted(page)


def _is_shifted(page: PageLayout) -> bool:
    """Tell whether a page without small letters is in no language, but is in one once its codes are moved up."""
    sample = "".join([line.text for line in page.lines[:: len(page.lines) // _SAMPLED_LINES + 1]])
    if len(_SMALL_LETTER.findall(sample)) * 5 >= len(sample):
        return False
    text = " ".join([line.text for line in page.lines])[:2000]
    least = max(_STOPWORD_SHARE, 2 * _stopword_share(text.lower()))
    return any(_stopword_share(text.translate(shift)) > least for shift in _SHIFTS)


def _stopword_share(text: str) -> float:
    """Return the share of the words that are stopwords of the language that fits best."""
    words = _LATIN_WORD.findall(text)
    distinct = set(words)
    found = max([distinct & listed for listed in _stopwords()], key=len) if distinct else set()
    return sum(word in found for word in words) / len(words) if len(found) >= _FEWEST_STOPWORDS else 0


@cache
def _stopwords() -> list[set[str]]:
    import stopwordsiso

    return [stopwordsiso.stopwords(language) for language in sorted(stopwordsiso.langs())]


def _is_noise(page: PageLayout) -> bool:
    limit = _NOISY_IF_GUESSED if page.guessed > 0.5 else _NOISY
    for lines in (page.lines[:: len(page.lines) // _SAMPLED_LINES + 1], page.lines):  # a sample clears most pages
        text = " ".join([line.text for line in lines])
        if len(_NOISE.findall(text)) <= len(text) * limit:
            return False
    return len(text) >= _SHORTEST


def refuse_gibberish(pages: list[PageLayout], settings: ReadSettings) -> None:
    """Refuse a document of which more text is gibberish than not."""
    balance = sum(sum([len(line.text) for line in page.lines]) * (1 if is_gibberish(page) else -1) for page in pages)
    if balance > 0:
        remedy = (
            "Check read.ocr_languages, or export it again." if settings.ocr else "Run with --ocr, or export it again."
        )
        raise UnreadableError(Status.NO_TEXT, _REMEDY + remedy)


def unmapped_characters(pages: list[PageLayout]) -> int | str:
    """Return a checksum of the glyphs that are no characters, which the text leaves out, or "" if there are none."""
    dropped = [
        glyph
        for page in pages
        for line in page.lines
        if not line.text.isprintable()
        for glyph in _DROPPED.findall(line.text)
    ]
    return crc32("".join(dropped).encode()) if dropped else ""
