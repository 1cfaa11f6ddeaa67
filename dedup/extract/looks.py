"""Placeholders for how words stand on a page, where the text cannot spell it. Each is "" if there is nothing to say."""

import re
from collections.abc import Mapping

from dedup.extract.placeholders import placeholder, without_placeholders

_FILL = re.compile(r"background(?:-color)?\s*:\s*([^;]+)", re.IGNORECASE)
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


def shifted(tag: str, text: str) -> str:
    """Describe the "sup" or "sub" text that this follows. Raised numbers are in the text, and 1ˢᵗ is 1st."""
    shown = "".join(without_placeholders(text).split())
    is_spelled = tag == "sup" and (shown in _ORDINAL_ENDINGS or not any(map(str.isalpha, shown)))
    return placeholder("formatting", tag, shown) if shown and not is_spelled else ""


def indentation(text: str) -> str:
    """Describe how far the lines of preformatted text are indented against each other."""
    depths = [len(line) - len(line.lstrip()) for line in text.expandtabs(4).split("\n") if line.strip()]
    least = min(depths, default=0)
    return placeholder("formatting", *(depth - least for depth in depths)) if len(set(depths)) > 1 else ""


def cell_look(attributes: Mapping[str, str | None], has_text: bool) -> str:
    """Describe the span and the colour of a table's cell or row. The colour of an empty cell is all that it says."""
    spans = [attributes.get(name) or "1" for name in ("colspan", "rowspan")]
    fill = _FILL.search(attributes.get("style") or "")
    colour = (fill[1] if fill else attributes.get("bgcolor") or attributes.get("data-highlight-colour") or "").lower()
    if colour and not has_text:
        return placeholder("other", *spans, colour)
    spanned = placeholder("other", *spans) if spans != ["1", "1"] else ""
    return spanned + (placeholder("formatting", *colour.split()) if colour else "")
