"""One spelling for a formula, whichever program wrote it and however it was stored."""

import re
from functools import cache

_TOKEN = re.compile(
    r'("(?:[^"]|"")*")'  # a text
    r"|'((?:[^']|'')*)'"  # a sheet's name
    r"|(?<![\w.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])"  # a cell
    r"|(?<![\w.$])(\d+\.?\d*(?:E[-+]?\d+)?|\.\d+)(?![\w!])"  # a number
    r"|\s+|_XL(?:FN|WS|PM|UDF)\.|(?<=TRUE)\(\)|(?<=FALSE)\(\)"
)
_CONSTANT = re.compile(r"(?:OF:)?=?(?:TRUE|FALSE|#[\w/]+[!?]?|)")  # LibreOffice saves these values as formulas


@cache
def column_number(letters: str) -> int:
    """Return 0 for A, and 26 for AA."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def normal_form(formula: str, row: int = 0, column: int = 0) -> str:
    """Spell references as distances from the formula's cell, so that all cells of a shared formula spell it alike."""

    def spell(token: re.Match[str]) -> str:
        text, sheet, fixed_column, letters, fixed_row, digits, number = token.groups()
        if letters:
            across = letters if fixed_column else column_number(letters) - column
            return f"[{across},{'$' + digits if fixed_row else int(digits) - row}]"
        return repr(float(number)) if number else text or sheet or ""

    # Case counts only in texts, which are every second piece.
    pieces = formula.split('"')
    pieces[::2] = map(str.upper, pieces[::2])
    spelled = _TOKEN.sub(spell, '"'.join(pieces))
    return "" if _CONSTANT.fullmatch(spelled) else spelled
