"""Formatting that changes what a text says: striking out, superscript and symbol fonts."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from dedup.extract.html.tags import texts_in
from dedup.extract.symbol_fonts import is_symbol_font, shown_in
from dedup.text.marks import raised, struck

_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;}]*line-through")
_RAISED = re.compile(r"vertical-align\s*:\s*super")
_FONT = re.compile(r"(?<![\w-])font-family\s*:\s*([^;,]+)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--", re.DOTALL)


def style_sheet(tree: LexborHTMLParser) -> str:
    return "\n".join(node.text() for node in tree.tags("style"))


def write_styles(root: LexborNode, markup: str, sheet: str) -> None:
    """Spell the formatting in the text. `markup`, its tags in lower case, shows what is worth looking for."""
    if "dings" in markup or "symbol" in markup:
        _write_symbols(root.css("[face], [style*=dings i], [style*=symbol i]"))
    raised_nodes = root.css("sup, msup > :nth-child(2)") if "sup" in markup else []
    _respell(raised_nodes + styled(root, markup, sheet, "super", _RAISED), raised)
    struck_nodes = root.css("s, del, strike") if any(tag in markup for tag in ("<s>", "<s ", "<del", "<strike")) else []
    _respell(struck_nodes + styled(root, markup, sheet, "line-through", _STRUCK), struck)


def styled(root: LexborNode, markup: str, sheet: str, value: str, declaration: re.Pattern[str]) -> list[LexborNode]:
    """Find the elements that their own style, or a rule in the page, gives this declaration."""
    own = root.css(f"[style*={value} i]") if declaration.search(markup) else []
    found = [node for node in own if declaration.search((node.attributes["style"] or "").lower())]
    for selectors, _ in rules_with(sheet, declaration):
        with suppress(SelectolaxError):  # such as ::before, or a rule inside @media
            found += root.css(selectors)
    return found


def rules_with(sheet: str, declaration: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield the selectors and the body of each rule that has this declaration."""
    if declaration.search(sheet):
        for rule in filter(declaration.search, _COMMENT.sub("", sheet).split("}")):
            head, _, body = rule.rpartition("{")
            yield head.rpartition(";")[2], body


def _write_symbols(nodes: list[LexborNode]) -> None:
    """Write what symbol fonts show. The elements come outer ones first, so one walk gives each text its font."""
    fonts: dict[int, str] = {}
    texts = []
    for outer in nodes:
        if outer.mem_id in fonts or not is_symbol_font(_own_font(outer) or ""):
            continue
        for node in outer.traverse(include_text=True):
            font = _own_font(node) if node.is_element_node else None
            fonts[node.mem_id] = fonts[node.parent.mem_id] if font is None and node.parent else font or ""
            if node.is_text_node and (node.text_content or "").strip():
                texts.append((node, fonts[node.mem_id]))
    for text, font in texts:
        if is_symbol_font(font):
            text.replace_with(shown_in(font, (text.text_content or "").replace("\xa0", " ")))


def _own_font(node: LexborNode) -> str | None:
    attributes = node.attributes
    if declared := _FONT.search(attributes.get("style") or ""):
        return declared[1]
    return (attributes["face"] or "").partition(",")[0] if "face" in attributes else None


def _respell(nodes: Iterable[LexborNode], spell: Callable[[str], str]) -> None:
    for text in texts_in(nodes):
        text.replace_with(spell(text.text_content or ""))
