"""InDesign tagged text."""

import re

from dedup.extract.content import Content
from dedup.extract.paragraphs import join_surrogates, tidy
from dedup.settings import ReadSettings
from dedup.text.decoding import decode

# The first tag names the encoding. UNICODE files are UTF-16, and so do not match as bytes.
_ENCODINGS = {
    b"<ANSI-WIN>": "cp1252",
    b"<ANSI-MAC>": "mac-roman",
    b"<ASCII-MAC>": "mac-roman",
    b"<SJIS-": "cp932",
    b"<GB18030-": "gb18030",
    b"<BIG5-": "cp950",
    b"<KSC5601-": "cp949",
}
_TOKEN = re.compile(r"\\([\\<>])|<0x([0-9A-Fa-f]{4,5})>|([<>])|([^\\<>]+|\\)")
_BREAKS = frozenset(("cellend", "clend", "tablestart", "tstart"))
_NOTE_STARTS = frozenset(("footnotestart", "fnstart"))
_NOTE_ENDS = frozenset(("footnoteend", "fnend"))


def read(data: bytes, settings: ReadSettings) -> Content:
    body: list[str] = []
    notes: list[str] = []
    target, depth, name = body, 0, ""
    for escaped, code, bracket, text in _TOKEN.findall(_source(data)):
        if bracket == "<":
            depth += 1  # definitions of styles nest
        elif bracket and depth:
            depth -= 1
            if name in _NOTE_STARTS or name in _NOTE_ENDS:
                target = notes if name in _NOTE_STARTS else body
                notes.append("\n")
            elif name in _BREAKS:
                target.append("\n")
            name = ""
        elif depth:
            name = name or text.partition(":")[0].lower()
        else:
            target.append(_character(int(code, 16)) if code else escaped or bracket or text)
    return Content("tagged-text", tidy(join_surrogates("".join([*body, "\n", *notes]))))


def _source(data: bytes) -> str:
    encoding = next((encoding for tag, encoding in _ENCODINGS.items() if data.startswith(tag)), None)
    try:
        return data.decode() if encoding else decode(data)  # editors save it again as UTF-8 and leave the tag
    except UnicodeDecodeError:
        return data.decode(encoding or "cp1252", "replace")


def _character(code: int) -> str:
    """Return the character for a code. A forced line break and a right-indent tab become spaces."""
    return " " if code in (0x0A, 0x08) else chr(code)
