"""Formatting that changes what a text says: striking out, superscript and symbol fonts."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from dedup.extract.html.tags import text_nodes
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
        for node in root.css("[face], [style*=dings i], [style*=symbol i]"):
            _write_symbols(node)
    raised_nodes = root.css("sup, msup > :nth-child(2)") if "sup" in markup else []
    _respell(raised_nodes + _styled(root, markup, sheet, "super", _RAISED), raised)
    struck_nodes = root.css("s, del, strike") if any(tag in markup for tag in ("<s>", "<s ", "<del", "<strike")) else []
    _respell(struck_nodes + _styled(root, markup, sheet, "line-through", _STRUCK), struck)


def _styled(root: LexborNode, markup: str, sheet: str, value: str, declaration: re.Pattern[str]) -> list[LexborNode]:
    """Find the elements that their own style, or a rule in the page, gives this declaration."""
    own = root.css(f"[style*={value} i]") if value in markup else []
    found = [node for node in own if declaration.search((node.attributes["style"] or "").lower())]
    if declaration.search(sheet):
        for rule in filter(declaration.search, _COMMENT.sub("", sheet).split("}")):
            with suppress(SelectolaxError):  # such as ::before, or a rule inside @media
                found += root.css(rule.rpartition("{")[0].rpartition(";")[2])
    return found


def _write_symbols(node: LexborNode) -> None:
    declared = _FONT.search(node.attributes.get("style") or "")
    font = declared[1] if declared else (node.attributes.get("face") or "").partition(",")[0]
    if is_symbol_font(font):
        others = [it for it in node.css("[face], [style]") if it.mem_id != node.mem_id and _names_font(it)]
        inner = {text.mem_id for other in others for text in text_nodes(other)}
        _respell_texts([text for text in text_nodes(node) if text.mem_id not in inner], partial(_in_font, font))


def _names_font(node: LexborNode) -> bool:
    return "face" in node.attributes or _FONT.search(node.attributes.get("style") or "") is not None


def _in_font(font: str, text: str) -> str:
    return shown_in(font, text.replace("\xa0", " "))


def _respell(nodes: Iterable[LexborNode], spell: Callable[[str], str]) -> None:
    _respell_texts({text.mem_id: text for node in nodes for text in text_nodes(node)}.values(), spell)


def _respell_texts(texts: Iterable[LexborNode], spell: Callable[[str], str]) -> None:
    for text in texts:
        text.replace_with(spell(text.text_content or ""))
