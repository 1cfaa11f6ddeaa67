"""How a page's words stand: lowered, nested, indented, or hidden or ticked by a rule of the page's own style sheet."""

import re
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborNode, SelectolaxError

from dedup.extract.html.styles import rules_with, styled
from dedup.extract.html.tags import texts_in
from dedup.extract.looks import indentation, shifted
from dedup.extract.placeholders import placeholder

_SHIFTS = {
    tag: (value, re.compile(rf"vertical-align\s*:\s*{value}")) for tag, value in (("sup", "super"), ("sub", "sub"))
}
_TELLING = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|content(?<![\w-]content)\s*:\s*(?:\"[^\"]+\"|'[^']+'|url[^;]+)"
    r"|background(?:-color)?\s*:[^;!]+"
)
_BESIDE = re.compile(r"::?(?:before|after|marker)\b")
_LAST_NAME = re.compile(r"[.#]([\w-]++)[^\s>+~.#]*+\Z")
_NAMES = re.compile(r' (?:class|id)="([^"]*)')
_NESTED_LISTS = "li ul, li ol, dd dl, ul > ul, ul > ol, ol > ul, ol > ol"


def write_looks(root: LexborNode, markup: str, sheet: str) -> None:
    """Write placeholders into the tree. `markup`, its tags in lower case, shows what is worth looking for."""
    if "<pre" in markup:
        for node in root.css("pre:not(pre *)"):
            if look := indentation(node.text()):
                node.insert_child(look)
    for tag, (value, declaration) in _SHIFTS.items():
        nodes = root.css(tag) if f"<{tag}" in markup else []
        for text in texts_in(nodes + styled(root, markup, sheet, value, declaration)):
            if look := shifted(tag, text.text_content or ""):
                text.insert_after(look)
    if "<li" in markup or "<dd" in markup:
        for node in {it.mem_id: it for it in root.css(_NESTED_LISTS)}.values():
            _enclose(node, "list")
    for node, declared in _ruled(root, markup, sheet) if sheet else ():
        _enclose(node, *declared)


def _ruled(root: LexborNode, markup: str, sheet: str) -> Iterator[tuple[LexborNode, list[str]]]:
    """Find the elements that a rule for their class or id hides or adds a sign to, and the cells that it colours."""
    names = set(" ".join(_NAMES.findall(markup)).split())
    for selectors, body in rules_with(sheet, _TELLING) if names else ():
        for selector in selectors.split(","):
            # Most rules of a site's sheet are for other pages, and matching each would take far longer.
            if not ((name := _LAST_NAME.search(selector.rstrip())) and name[1].lower() in names):
                continue
            declared = ["".join(it.split()) for it in _TELLING.findall(body)]
            unfilled = [it for it in declared if not it.startswith("background")]
            with suppress(SelectolaxError):
                for node in root.css(_BESIDE.sub("", selector)) if unfilled or "<tr" in markup else ():
                    if own := declared if node.tag in ("td", "th", "tr") else unfilled:
                        yield node, own


def _enclose(node: LexborNode, *values: str) -> None:
    if first := node.child:
        first.insert_before(placeholder("formatting", *values))
    node.insert_child(placeholder("formatting", "end", *values))
