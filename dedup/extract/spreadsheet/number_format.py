"""Excel's number formats, such as `#,##0.00;(#,##0.00)`, applied as in an English (US) Excel on any machine."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from dedup.extract.spreadsheet.date_format import date_writer, is_date

Writer = Callable[[float], str]

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<[=>]?|>=?|=)\s*(-?\d+\.?\d*|-?\.\d+)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne,
}  # fmt: skip
_FILLERS = {"0": "0", "#": "", "?": " "}  # what each placeholder shows where the number has no digit
_FRACTION = re.compile(r"(?:([0#?,]+)[^0#?/]+)?[0#?]+ */ *([1-9]\d*|[0#?]+)")
_HALF_UP = Context(prec=1000, rounding=ROUND_HALF_UP)
_ACCOUNTING = '_({0}* #,##0{1}_);_({0}* (#,##0{1});_({0}* "-"_);_(@_)'
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)",
    7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
    13: "# ??/??", 14: "m/d/yyyy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
    20: "h:mm", 21: "h:mm:ss", 22: "m/d/yyyy h:mm", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)",
    39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)", 41: _ACCOUNTING.format("", ""),
    42: _ACCOUNTING.format("$", ""), 43: _ACCOUNTING.format("", ".00"), 44: _ACCOUNTING.format("$", ".00"),
    45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
    **dict.fromkeys((*range(27, 32), *range(34, 37), *range(50, 59)), "m/d/yyyy"),  # East Asian dates
    32: "h:mm", 33: "h:mm:ss",
}  # fmt: skip


class _FormatSection(NamedTuple):
    applies: Callable[[float], bool]
    write: Writer
    signed: bool  # a section that only negative numbers reach spells its own sign
    date: bool


class NumberFormat:
    def __init__(self, code: str, from_1904: bool) -> None:
        sections: list[list[str]] = [[]]
        for token in _TOKEN.findall(code or "General"):
            if token == ";":
                sections.append([])
            else:
                sections[-1].append(token)
        text = sections.pop() if len(sections) > 3 or "@" in sections[-1] else ["@"]
        self._around_text = "".join("\0" if token == "@" else literal(token) for token in text)
        self._sections = [_section(tokens, at, len(sections), from_1904) for at, tokens in enumerate(sections)]
        self.is_general = code.lower() in ("", "general")
        self.shows_whole_date = all(re.search(letters, code, re.IGNORECASE) for letters in ("yy", "m", "d"))

    def number(self, value: float) -> str:
        for applies, write, signed, date in self._sections if math.isfinite(value) else ():
            if applies(value):
                if date:
                    return write(value) or general(value)
                if value >= 0:
                    return write(abs(value))  # there is a minus zero
                shown = write(-value)
                return "-" + shown.lstrip() if signed and shown != write(0) else shown
        return general(value)

    def text(self, value: str) -> str:
        return self._around_text.replace("\0", value)


@lru_cache(maxsize=1024)
def number_format(code: str, from_1904: bool = False) -> NumberFormat:
    return NumberFormat(code, from_1904)


def general(value: float) -> str:
    """Write all the 15 digits that Excel keeps. How many it shows depends on the column's width."""
    if value % 1 == 0 and -1e15 < value < 1e15:
        return str(int(value))
    shown = f"{math.nextafter(value, 2 * value):.15g}"  # one step outward, so that a half is rounded up
    if "e" not in shown:
        return shown
    return f"{Decimal(shown):f}" if 1e-9 <= abs(value) < 1 else shown.upper()


def literal(token: str) -> str:
    """Return what a token shows when it stands for no part of the value."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]  # a currency sign, before the number of its locale
    return {'"': token.strip('"'), "\\": token[1:], "_": " ", "*": " ", "[": ""}.get(token[0], token)


def _section(tokens: list[str], at: int, count: int, from_1904: bool) -> _FormatSection:
    if condition := next(filter(None, map(_CONDITION.fullmatch, tokens)), None):
        sign, limit = condition[1], float(condition[2])
    elif at == count - 1:
        sign, limit = ">", -math.inf
    else:
        sign, limit = "<" if at else ">=" if count == 2 else ">", 0
    compare = _COMPARISONS[sign]
    only_negative = (sign in ("<", "<=", "=") and limit <= 0) or (at == 1 and not condition)
    date = is_date(tokens)
    write = date_writer(tokens, literal, from_1904) if date else _number_writer(tokens)
    return _FormatSection(lambda value: compare(value, limit), write, not only_negative, date)


def _number_writer(tokens: list[str]) -> Writer:
    """Return the function that writes a number without its sign."""
    if _FILLERS.keys().isdisjoint(tokens) or "general" in map(str.lower, tokens):
        around = "".join("\0" if token.lower() == "general" else literal(token) for token in tokens).split("\0")
        return general if around == ["", ""] else lambda value: general(value).join(around)
    if fraction := _FRACTION.search("".join(token if len(token) == 1 else " " for token in tokens)):
        before, after = ("".join(map(literal, part)) for part in (tokens[: fraction.start()], tokens[fraction.end() :]))
        return lambda value: before + _fraction(value, bool(fraction[1]), fraction[2]) + after
    exponent = next((at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)
    if exponent is not None:
        return _scientific_writer(tokens[:exponent], tokens[exponent], tokens[exponent + 1 :])
    return _decimal_writer(tokens)


def _decimal_writer(tokens: list[str]) -> Writer:
    shape = "".join(token if len(token) == 1 else " " for token in tokens)
    grouped = re.search(r"[0#?],+[0#?]", shape.partition(".")[0]) is not None
    thousands = sum(map(len, re.findall(r"(?<=[0#?]),++(?![0#?])", shape)))  # each such comma divides by 1,000
    power = 2 * ("%" in tokens) - 3 * thousands
    commas = {at for run in re.finditer(r"(?<=[0#?]),+", shape) for at in range(*run.span())}
    tokens = [token for at, token in enumerate(tokens) if at not in commas]
    point = tokens.index(".") if "." in tokens else len(tokens)
    write_whole, write_decimals = _whole_writer(tokens[:point], grouped), _decimals_writer(tokens[point:])
    step = Decimal(1).scaleb(-sum(token in _FILLERS for token in tokens[point:]))

    def write(value: float) -> str:
        # In decimal, since the float 2.675 lies just under the half that Excel rounds up.
        exact = Decimal(f"{value:.15g}")
        rounded = _HALF_UP.quantize(exact.scaleb(power) if power else exact, step)
        whole, _, decimals = f"{rounded:f}".partition(".")
        return write_whole(whole.lstrip("0")) + write_decimals(decimals.rstrip("0"))

    return write


def _template(tokens: list[str]) -> tuple[list[str], list[str]]:
    """Return the fillers of the placeholders, and the texts before, between and after them."""
    texts = "".join("\0" if token in _FILLERS else literal(token) for token in tokens).split("\0")
    return [_FILLERS[token] for token in tokens if token in _FILLERS], texts


def _whole_writer(tokens: list[str], grouped: bool) -> Callable[[str], str]:
    fillers, texts = _template(tokens)
    if not fillers:
        return lambda digits: texts[0] + digits
    zeros, unbroken = fillers.count("0"), not any(texts[1:-1])

    def write(digits: str) -> str:
        if unbroken:
            shown = f"{int(digits):,}" if grouped and len(digits) > 3 else digits
            return texts[0] + shown.zfill(zeros) + texts[-1]
        spare = len(digits) - len(fillers)
        filled = [digits[: spare + 1], *digits[spare + 1 :]] if spare >= 0 else [*fillers[:-spare], *digits]
        return "".join(map(operator.add, texts, [*filled, ""]))

    return write


def _decimals_writer(tokens: list[str]) -> Callable[[str], str]:
    fillers, texts = _template(tokens)
    if fillers and not any(texts[1:-1]):
        return lambda digits: texts[0] + digits + "".join(fillers[len(digits) :]) + texts[-1]
    return lambda digits: "".join(map(operator.add, texts, [*digits, *fillers[len(digits) :], ""]))


def _scientific_writer(mantissa: list[str], letter: str, exponent: list[str]) -> Writer:
    whole = mantissa[: mantissa.index(".")] if "." in mantissa else mantissa
    step = max(sum(token in _FILLERS for token in whole), 1)  # ##0.0E+0 gives exponents in steps of three
    decimals = sum(token in _FILLERS for token in mantissa[len(whole) :])
    write_mantissa, write_exponent = _decimal_writer(mantissa), _whole_writer(exponent, False)

    def write(value: float) -> str:
        exact = Decimal(f"{value:.15g}")
        power = exact.adjusted() // step * step
        if round(exact.scaleb(-power), decimals) >= 10**step:
            power += step
        sign = "-" if power < 0 else letter[1].strip("-")
        return write_mantissa(float(exact.scaleb(-power))) + letter[0] + sign + write_exponent(str(abs(power)))

    return write


def _fraction(value: float, mixed: bool, denominator: str) -> str:
    if denominator[0] in _FILLERS:
        above, below = Fraction(value).limit_denominator(10 ** len(denominator) - 1).as_integer_ratio()
    else:
        above, below = int(Fraction(value) * int(denominator) + Fraction(1, 2)), int(denominator)
    if not mixed:
        return f"{above}/{below}"
    whole, above = divmod(above, below)
    return f"{whole or ''} {above}/{below}".lstrip() if above else str(whole)
