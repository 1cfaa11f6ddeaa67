"""Who links to whom, once parameters are stripped and permanent redirects followed."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from dedup.model.web import Anchor, FetchOutcome, WebPage
from dedup.settings import WebSettings
from dedup.sources.web.urls import stripped

MOST_ANCHORS = 20
_PAGES_PER_ANCHOR = 5


class LinkGraph:
    def __init__(self, pages: dict[str, WebPage], web: WebSettings) -> None:
        self.pages, self.settings = pages, web
        self.linked_from: dict[str, list[str]] = defaultdict(list)  # by the URL as linked, less what is stripped
        self.linked_with_parameters: dict[str, list[str]] = defaultdict(list)
        self.inbound: Counter[str] = Counter()  # other pages that link to it, also through a permanent redirect
        self._anchor_counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._anchor_pages: dict[tuple[str, str], list[str]] = defaultdict(list)
        for page in pages.values():
            if page.markup:
                self._add_links(page.url, page.markup.links)

    def name(self, url: str) -> str:
        return url if url in self.pages else stripped(url, self.settings)

    def destination(self, url: str) -> str:
        """Return the URL of the document that a link to this URL leads to."""
        page = self.pages.get(name := self.name(url))
        if page is None or page.outcome is not FetchOutcome.MOVED:
            return name
        hops = (self.pages[hop] for hop in page.hops if hop in self.pages)
        return next((hop.url for hop in hops if hop.outcome is not FetchOutcome.MOVED), page.final_url)

    def anchors(self, urls: Iterable[str]) -> list[Anchor]:
        """Return the commonest texts of the links to any of these documents."""
        counts: Counter[str] = Counter()
        pages: dict[str, list[str]] = defaultdict(list)
        for url in urls:
            for text, count in self._anchor_counts.get(url, {}).items():
                counts[text] += count
                pages[text] += self._anchor_pages[url, text]
        commonest = counts.most_common(MOST_ANCHORS)
        return [Anchor(text, count, tuple(pages[text][:_PAGES_PER_ANCHOR])) for text, count in commonest]

    def _add_links(self, source: str, links: dict[str, tuple[str, ...]]) -> None:
        names: dict[str, None] = {}
        destinations: dict[str, dict[str, None]] = defaultdict(dict)
        for url, texts in links.items():
            name = self.name(url)
            if name in self.pages and name != source:
                names[name] = None
                destinations[self.destination(name)].update(dict.fromkeys(texts))
                if name != url:
                    self.linked_with_parameters[name].append(source)
        for name in names:
            self.linked_from[name].append(source)
        destinations.pop(source, None)
        for destination, anchors in destinations.items():
            self.inbound[destination] += 1
            self._anchor_counts[destination].update(anchors.keys())
            for text in anchors:
                if len(examples := self._anchor_pages[destination, text]) < _PAGES_PER_ANCHOR:
                    examples.append(source)
