"""The codes of Word's fields, which DOCX, DOC and RTF files spell alike."""

import re
from collections.abc import Iterable

from dedup.extract.extras import Extras
from dedup.extract.symbol_fonts import shown_in

# These only repeat or count what the document shows anyway.
_HARMLESS = re.compile(
    r"(?:PAGE|NUMPAGES|SECTIONPAGES|PAGEREF|REF|NOTEREF|STYLEREF|SEQ|TOC|TC|XE|INDEX|FORM\w+|HYPERLINK)\b",
    re.IGNORECASE,
)
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(0x[0-9a-f]{1,4}|\d{1,5})(?:.*?\\f\s*"([^"]*)")?', re.IGNORECASE)
_LINK = re.compile(r'HYPERLINK\s+(?:"([^"]*)"|([^\\\s]\S*))', re.IGNORECASE)
_INCLUDED = re.compile(
    r'(?:INCLUDE\w*|IMPORT|RD|(?:LINK|DDE\w*)\s+\S+)(?:\s+\\\w)*\s+(?:"([^"]*)"|(\S+))', re.IGNORECASE
)


def add_field_codes(codes: Iterable[str], extras: Extras) -> list[str]:
    """Add the codes that are not harmless to the extras, and return the links' targets."""
    codes = [code.strip() for code in codes]
    extras.add("formulas", (" ".join(code.split()) for code in codes if code.startswith("=")))
    extras.add("other", ("".join(code.split()) for code in codes if not (_HARMLESS.match(code) or code[:1] == "=")))
    extras.refer_to(file[1] or file[2] or "" for file in map(_INCLUDED.match, codes) if file)
    return list(filter(None, map(target_of, codes)))


def target_of(code: str) -> str:
    """Return the target of a link, or nothing for any other field."""
    link = _LINK.match(code.strip())
    return link[1] or link[2] or "" if link else ""


def is_form_field(code: str) -> bool:
    return code.lstrip().upper().startswith("FORM")


def symbol_of(code: str) -> str | None:
    """Return the character that a SYMBOL field shows, or None for any other field."""
    if symbol := _SYMBOL_FIELD.match(code):
        return shown_in(symbol[2] or "", chr(int(symbol[1], 16 if "x" in symbol[1].lower() else 10)))
    return None
