"""What HTML's tags mean for the text, and the text of a parsed tree."""

import re
from collections.abc import Callable, Iterable, Iterator

from selectolax.lexbor import LexborNode

from dedup.extract.paragraphs import PARAGRAPH
from dedup.extract.placeholders import without_placeholders
from dedup.text.decoding import decode

_BLOCKS = (
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table "
    "tbody td tfoot th thead tr ul"
)
BLOCKS = frozenset(_BLOCKS.split())
UNSHOWN = "annotation, datalist, noembed, noframes, rp, rt, script, style, template, title, xml"
_NOT_TEXT = "applet audio canvas embed iframe meter object progress select svg video"
NOT_TEXT = frozenset(_NOT_TEXT.split())  # these show something, but not the text inside them
_INLINE = (
    "a abbr b bdi bdo big cite code col colgroup data del dfn em font head html i img input ins kbd label link mark "
    "math meta noscript option path picture q ruby s samp small source span strike strong sub sup textarea time tt u "
    "var wbr button"
)
_KNOWN = BLOCKS | NOT_TEXT | set(_INLINE.split()) | set(UNSHOWN.split(", "))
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


def remove_where(nodes: list[LexborNode], unwanted: Callable[[LexborNode], bool]) -> None:
    """Remove the unwanted nodes, inner ones first, since removing a node destroys all that it holds."""
    for node in reversed(nodes):
        if unwanted(node):
            node.decompose()


def names_of(node: LexborNode) -> str:
    return f"{node.id or ''} {node.attrs.get('class') or ''}".lower()


def text_nodes(node: LexborNode) -> Iterator[LexborNode]:
    """Yield the texts in an element that are more than white space."""
    return (it for it in node.traverse(include_text=True) if it.is_text_node and (it.text_content or "").strip())


def texts_in(nodes: Iterable[LexborNode]) -> list[LexborNode]:
    """Return each text in these elements once. One that follows an element around it is not walked again."""
    seen: dict[int, LexborNode] = {}
    for node in nodes:
        if node.mem_id not in seen:
            seen |= {it.mem_id: it for it in node.traverse(include_text=True)}
    return [it for it in seen.values() if it.is_text_node and (it.text_content or "").strip()]


def prepend(node: LexborNode, text: str) -> None:
    """Put text before an element's first word, and so in the same paragraph."""
    if first := next((it for it in text_nodes(node) if without_placeholders(it.text_content or "").strip()), None):
        first.insert_before(text)
    else:
        node.insert_child(text)


def markup_text(markup: str) -> str:
    """Return a serialised tree's text, with PARAGRAPH marks. Two passes cost far less than a visit to every node."""
    if "<pre" in markup:
        markup = _PREFORMATTED.sub(lambda block: block[0].replace("\n", PARAGRAPH), markup)
    text = _OTHER_TAG.sub("", _BLOCK_TAG.sub(PARAGRAPH, markup))
    if "&" in text:
        for escape, character in _ESCAPES:
            text = text.replace(escape, character)
    return text


def escape_unknown_tags(markup: str) -> str:
    """Keep as text what writers put in angle brackets, such as <your name>."""
    return _TAG_START.sub(lambda tag: tag[0] if tag[2].lower() in _KNOWN else "&lt;" + tag[0][1:], markup)
