"""Picking the parts out of an exported HTML page."""

from __future__ import annotations


class HtmlPage:
    def __init__(self, source: str) -> None:
        from selectolax.lexbor import LexborHTMLParser

        self._tree = LexborHTMLParser(source)

    def has(self, selector: str) -> bool:
        return self._tree.css_first(selector) is not None

    def lines(self, selector: str) -> list[str]:
        """The text of each element that matches, on one line."""
        return [" ".join(node.text().split()) for node in self._tree.css(selector)]

    def line(self, selector: str) -> str:
        return next(iter(self.lines(selector)), "")

    def text(self, selector: str, without: str) -> str:
        """The paragraphs of the first element that matches. What `without` matches is gone from the page after."""
        from dedup.extract.html import fragment_text

        for node in self._tree.css(without):
            node.decompose(recursive=False)
        content = self._tree.css_first(selector)
        return fragment_text(content.inner_html or "") if content else ""
