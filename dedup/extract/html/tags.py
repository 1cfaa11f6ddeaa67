"""What HTML's tags mean for the text, and the text of a parsed tree."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from dedup.extract.paragraphs import PARAGRAPH, tidy_marked
from dedup.text.decoding import decode

_BLOCKS = (
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table "
    "tbody td tfoot th thead tr ul"
)
BLOCKS = frozenset(_BLOCKS.split())
UNSHOWN = (
    "audio, button:not([aria-expanded]), canvas, datalist, iframe, noembed, noframes, object, rp, rt, script, select, "
    "style, svg, template, title, video, annotation, xml"
)
_INLINE = (
    "a abbr b bdi bdo big cite code col colgroup data del dfn em font head html i img input ins kbd label link mark "
    "math meta noscript option path picture q ruby s samp small source span strike strong sub sup textarea time tt u "
    "var wbr button"
)
_KNOWN = BLOCKS | set(_INLINE.split()) | set(UNSHOWN.split(", "))
_TAG_START = re.compile(r"<(/?)([A-Za-z][\w:-]*)")
# A tree is serialised with lower-case names, quoted attributes, and every "<" and ">" in text or attributes escaped.
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(sorted(BLOCKS, key=len))})(?: [^>]*)?>")
_OTHER_TAG = re.compile(r"<!--.*?-->|<[^>]*>", re.DOTALL)
_PREFORMATTED = re.compile(r"<pre[ >].*?</pre>", re.DOTALL)
_EMPTY_RAW_TEXT = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>")
_ESCAPES = (("&nbsp;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))


def html_source(data: bytes) -> str:
    source = decode(data)
    # To an HTML parser, XHTML's <title/> or <script/> would swallow the rest of the page.
    return _EMPTY_RAW_TEXT.sub("", source) if "/1999/xhtml" in source[:1024] else source


def remove(root: LexborNode, selector: str) -> None:
    remove_where(root.css(selector), lambda node: node.mem_id != root.mem_id)


def remove_unshown(root: LexborNode) -> None:
    remove(root, UNSHOWN)


def remove_where(nodes: list[LexborNode], unwanted: Callable[[LexborNode], bool]) -> None:
    """Remove the unwanted nodes, inner ones first, since removing a node destroys all that it holds."""
    for node in reversed(nodes):
        if unwanted(node):
            node.decompose()


def names_of(node: LexborNode) -> str:
    return f"{node.id or ''} {node.attrs.get('class') or ''}".lower()


def node_text(node: LexborNode) -> str:
    """Return a node's tidy text. Two passes over the serialised tree cost far less than a visit to every node."""
    markup = node.html or ""
    if "<pre" in markup:
        markup = _PREFORMATTED.sub(lambda block: block[0].replace("\n", PARAGRAPH), markup)
    text = _OTHER_TAG.sub("", _BLOCK_TAG.sub(PARAGRAPH, markup))
    if "&" in text:
        for escape, character in _ESCAPES:
            text = text.replace(escape, character)
    return tidy_marked(text)


def fragment_text(markup: str) -> str:
    """Return all the text that a browser would show."""
    body = LexborHTMLParser(markup).body
    if body is None:
        return ""
    remove_unshown(body)
    return node_text(body)


def escape_unknown_tags(markup: str) -> str:
    """Keep as text what writers put in angle brackets, such as <your name>."""
    return _TAG_START.sub(lambda tag: tag[0] if tag[2].lower() in _KNOWN else "&lt;" + tag[0][1:], markup)
