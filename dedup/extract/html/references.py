"""All that a page points to, in its navigation and head as well as in its main content."""

import re

from selectolax.lexbor import LexborHTMLParser

_ATTRIBUTES = ("href", "src", "data", "poster", "background", "data-src")
_SELECTOR = ", ".join(f"[{name}]:not(base)" for name in (*_ATTRIBUTES, "srcset"))
_REFRESH = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_IN_STYLES = re.compile(r"url\(\s*['\"]?([^'\")]+)")


def page_references(tree: LexborHTMLParser, refresh: str) -> set[str]:
    """Collect the addresses before reading changes the tree. `refresh` is the page's order to forward its reader."""
    found = set(_REFRESH.findall(refresh))
    for node in tree.css(_SELECTOR):
        attributes = node.attributes
        found.update(filter(None, map(attributes.get, _ATTRIBUTES)))
        if choices := attributes.get("srcset"):
            found.update(word for choice in choices.split(",") for word in choice.split()[:1])
    for node in tree.tags("style"):
        found.update(_IN_STYLES.findall(node.text()))
    return found
