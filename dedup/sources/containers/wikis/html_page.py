"""Picking the parts out of an exported HTML page."""


class HtmlPage:
    def __init__(self, source: str) -> None:
        from selectolax.lexbor import LexborHTMLParser

        self._tree = LexborHTMLParser(source)

    def has(self, selector: str) -> bool:
        return self._tree.css_first(selector) is not None

    def lines(self, selector: str) -> list[str]:
        """Return the text of each element that matches, on one line."""
        return [" ".join(node.text().split()) for node in self._tree.css(selector)]

    def line(self, selector: str) -> str:
        return next(iter(self.lines(selector)), "")

    def text(self, selector: str, without: str = "") -> str:
        """Return the paragraphs of the first element that matches, after deleting from it what `without` matches."""
        from dedup.extract.html.tags import node_text, remove, remove_unshown

        content = self._tree.css_first(selector)
        if content is None:
            return ""
        if without:
            remove(content, without)
        remove_unshown(content)
        return node_text(content)
