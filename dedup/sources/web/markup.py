"""Links and metadata of an HTML page, in one pass and without building a tree."""

import sys
from collections.abc import Mapping

from lxml import etree

from dedup.model.web import Markup
from dedup.sources.web.urls import resolve

MOST_LINKS = 50_000
MOST_TAGS = 500  # canonical and hreflang tags
_ANCHORS_PER_TARGET = 3
_LONGEST_ANCHOR = 120
_LONGEST_VALUE = 1_000


def read_markup(html: str, url: str, header_links: list[dict[str, str]]) -> Markup:
    """Collect a page's links and metadata. The links of a `Link` header count like `<link>` elements."""
    collector = _Collector()
    if html.strip():
        parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True)
        etree.fromstring(html.encode(errors="replace"), parser)
    base = resolve(url, collector.base or "") or url
    markup = collector.markup
    for link in header_links:
        _add_relation(markup, url, {**link, "href": link["url"]})
    for relation in collector.relations:
        _add_relation(markup, base, relation)
    for reference, texts in collector.links.items():
        if (target := resolve(base, reference)) and target != url:
            known = dict.fromkeys([*markup.links.get(target, ()), *filter(None, texts)])
            markup.links[sys.intern(target)] = tuple(map(sys.intern, known))[:_ANCHORS_PER_TARGET]
    return markup


def _add_relation(markup: Markup, base: str, attributes: Mapping[str, str]) -> None:
    kinds, reference = attributes.get("rel", "").lower().split(), attributes["href"].strip()
    target = resolve(base, reference)
    if "canonical" in kinds:
        # One that is no web address is kept as written, for its owner to see.
        declared = target or reference.rpartition("@")[2][:_LONGEST_VALUE]
        if declared not in markup.canonicals:
            markup.canonicals.append(declared)
    elif "alternate" in kinds and target:
        if code := attributes.get("hreflang", "").strip():
            markup.alternates.setdefault(code[:35], target)
        elif "print" in attributes.get("media", ""):
            markup.links.setdefault(target, ())
    elif target and {"next", "prev"}.intersection(kinds):
        markup.links.setdefault(target, ())


class _Collector:
    """A parser target for lxml."""

    def __init__(self) -> None:
        self.markup = Markup()
        self.base: str | None = None
        self.relations: list[dict[str, str]] = []
        self.links: dict[str, list[str]] = {}
        self._reference: str | None = None  # of the link that is open
        self._in_title = False
        self._text = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "a":
            self._close_link()
            self._reference, self._text = attributes.get("href"), ""
        elif tag == "img" and self._reference is not None:
            self.data(f" {attributes.get('alt', '')} ")
        elif tag in ("area", "frame", "iframe"):
            self._add_link(attributes.get("href") or attributes.get("src", ""), attributes.get("alt", ""))
        elif tag == "link" and "href" in attributes and len(self.relations) < MOST_TAGS:
            self.relations.append(dict(attributes))
        elif tag == "input" and attributes.get("type", "").lower() == "password":
            self.markup.asks_password = True
        elif tag == "meta" and attributes.get("name", "").lower() == "description":
            self.markup.description = _one_line(attributes.get("content", ""))
        elif tag == "title" and not self.markup.title and self._reference is None:
            self._in_title, self._text = True, ""
        elif tag == "base" and self.base is None:
            self.base = attributes.get("href")
        elif tag == "html":
            self.markup.language = self.markup.language or attributes.get("lang", "").strip()[:35]

    def data(self, text: str) -> None:
        if (self._in_title or self._reference is not None) and len(self._text) < _LONGEST_VALUE:
            self._text += text[:_LONGEST_VALUE]

    def end(self, tag: str) -> None:
        if tag == "a":
            self._close_link()
        elif tag == "title" and self._in_title:
            self.markup.title, self._in_title = _one_line(self._text), False

    def close(self) -> None:
        self._close_link()

    def _close_link(self) -> None:
        if self._reference is not None:
            self._add_link(self._reference, self._text)
        self._reference = None

    def _add_link(self, reference: str, text: str) -> None:
        reference = reference.partition("#")[0]
        if reference and len(self.links) < MOST_LINKS:
            texts = self.links.setdefault(reference, [])
            text = _one_line(text)[:_LONGEST_ANCHOR]
            if len(texts) < _ANCHORS_PER_TARGET and text not in texts:
                texts.append(text)


def _one_line(text: str) -> str:
    return " ".join(text[:_LONGEST_VALUE].split())
