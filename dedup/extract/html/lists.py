"""The numbers that a browser puts before the items of an ordered list."""

import re

from selectolax.lexbor import LexborNode

from dedup.extract.counters import spelled
from dedup.extract.html.tags import prepend

_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)", re.IGNORECASE)
_TYPES = {
    "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i",
    "upper-roman": "I", "none": "", "disc": "", "circle": "", "square": "",
}  # fmt: skip
_INTEGER = re.compile(r"\s*(-?\d{1,9})")


def write_numbers(node: LexborNode) -> None:
    items = [child for child in node.iter() if child.tag == "li"]
    step = -1 if "reversed" in node.attributes else 1
    number, style = _integer(node, "start", len(items) if step < 0 else 1), _style(node, "1")
    for item in items:
        number = _integer(item, "value", number)
        if own_style := _style(item, style):
            prepend(item, f"{_spelled(number, own_style)}. ")
        number += step


def drop_typed_bullet(node: LexborNode) -> None:
    """Word writes out each item's number or bullet, and spells some bullets as letters."""
    mark = node.text().strip()
    if len(mark) == 1 and mark in "o§·Ø-":
        node.decompose()


def _integer(node: LexborNode, attribute: str, default: int) -> int:
    found = _INTEGER.match(node.attributes.get(attribute) or "")
    return int(found[1]) if found else default


def _style(node: LexborNode, inherited: str) -> str:
    attributes = node.attributes
    if declared := _STYLE.search(attributes.get("style") or ""):
        return _TYPES.get(declared[1].lower(), "1")
    return attributes.get("type") or inherited


def _spelled(number: int, style: str) -> str:
    if style in ("i", "I"):
        return spelled(number, style)
    letters = ""
    while style in ("a", "A") and number > 0:  # a browser goes on with aa and ab, and Word with aa and bb
        number, last = divmod(number - 1, 26)
        letters = chr(ord(style) + last) + letters
    return letters or str(number)
