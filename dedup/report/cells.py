"""Excel's limits, and fitting text within them."""

from dedup.files import printable

MAX_ROWS = 1_048_576
MAX_LINKS = 65_530
MAX_LINK_LENGTH = 2_079
MAX_CHARACTERS = 32_767  # counted in UTF-16
MAX_LINE_BREAKS = 253
CUT = " … (cut at Excel's limit for a cell; --export csv gives it in full)"


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def fit_to_cell(text: str) -> str:
    """Make text fit a cell: surplus line breaks become spaces, and overlong text is cut with a notice."""
    text = printable(text)
    if len(text) <= MAX_LINE_BREAKS:
        return text
    *lines, rest = text.split("\n", MAX_LINE_BREAKS)
    text = "\n".join([*lines, rest.replace("\n", " ")])
    if utf16_length(text) <= MAX_CHARACTERS:
        return text
    return text.encode("utf-16-le")[: 2 * (MAX_CHARACTERS - len(CUT))].decode("utf-16-le", "ignore") + CUT
