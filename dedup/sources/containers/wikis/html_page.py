"""Picking the parts out of an exported HTML page."""

from dedup.extract.extras import Extras


class HtmlPage:
    def __init__(self, source: str, extras: Extras | None = None) -> None:
        from selectolax.lexbor import LexborHTMLParser

        self._tree = LexborHTMLParser(source)
        self.extras = extras or Extras()  # of the parts whose text has been asked for

    def has(self, selector: str) -> bool:
        return self._tree.css_first(selector) is not None

    def lines(self, selector: str) -> list[str]:
        """Return the text of each element that matches, on one line."""
        return [" ".join(node.text().split()) for node in self._tree.css(selector)]

    def classes(self, selector: str) -> list[str]:
        return [node.attrs.get("class") or "" for node in self._tree.css(selector)]

    def attributes(self, selector: str) -> list[dict[str, str | None]]:
        return [node.attributes for node in self._tree.css(selector)]

    def line(self, selector: str) -> str:
        return next(iter(self.lines(selector)), "")

    def text(self, selector: str, without: str = "") -> str:
        """Return the paragraphs of the first element that matches, after deleting from it what `without` matches."""
        from dedup.extract.html.shown import ShownContent
        from dedup.extract.html.tags import UNSHOWN, remove

        content = self._tree.css_first(selector)
        if content is None:
            return ""
        if without:
            remove(content, without)
        remove(content, UNSHOWN)
        return ShownContent(self.extras).text(content)
