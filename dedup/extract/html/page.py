from __future__ import annotations

from selectolax.lexbor import LexborHTMLParser

from dedup.extract.content import Content
from dedup.extract.html.tags import node_text, remove, remove_unshown
from dedup.settings import Reading
from dedup.text.decoding import decode


def read(data: bytes, reading: Reading) -> Content:
    tree = LexborHTMLParser(decode(data))
    root = tree.css_first("#main-content, main, [role=main], #content") or tree.body
    if root is None:
        return Content("html", "")
    remove_unshown(root)
    remove(root, "nav, footer")
    return Content("html", node_text(root))
