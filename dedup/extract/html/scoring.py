"""How much of each element's text is prose, and how much is links."""

import re

from msgspec import Struct
from selectolax.lexbor import LexborNode

from dedup.extract.html.tags import BLOCKS, NOT_TEXT

_PUNCTUATION = re.compile(r"[.,;!?](?:\W|$)|[。，、！？،؟।]")
_SHORTEST_PROSE = 40
_LONG_ENOUGH = 150  # to be prose without punctuation, as Thai is written
_STRUCTURED = frozenset(("td", "th", "li", "dt", "dd", "pre", "h2", "h3", "h4", "h5", "h6"))


class TextCounts(Struct, gc=False):
    """Numbers of characters in a block, with all that it holds."""

    text: int = 0
    links: int = 0
    prose: int = 0
    scraps: int = 0  # labels, dates and buttons: neither prose, nor links, nor part of a list or table

    @property
    def link_share(self) -> float:
        return self.links / self.text if self.text else 0

    @property
    def score(self) -> int:
        return self.prose - self.links - self.scraps


class TreeCounts:
    """The `TextCounts` of every block in a tree, counted in one pass."""

    def __init__(self, root: LexborNode) -> None:
        self.blocks = [root]  # outer ones first
        self._counts = {root.mem_id: TextCounts()}
        own_text: list[list[str]] = [[]]
        outer = [0]
        places = {root.mem_id: (0, False)}  # for each element: its block, and whether it is in a link
        for node in root.traverse(include_text=True):
            if node.mem_id == root.mem_id or (parent := node.parent) is None or parent.mem_id not in places:
                continue
            if node.tag in NOT_TEXT or (node.tag == "button" and "aria-expanded" not in node.attrs):
                continue
            block, in_link = places[parent.mem_id]
            if node.is_text_node:
                text = " ".join((node.text_content or "").split())
                if in_link:
                    self[self.blocks[block]].links += len(text)
                elif text:
                    own_text[block].append(text)
                continue
            if node.tag in BLOCKS and node.tag != "br":
                outer.append(block)
                block = len(self.blocks)
                self.blocks.append(node)
                own_text.append([])
                self._counts[node.mem_id] = TextCounts()
            places[node.mem_id] = block, in_link or (node.tag == "a" and "href" in node.attrs)
        self._add_up(own_text, outer)

    def __getitem__(self, node: LexborNode) -> TextCounts:
        return self._counts.get(node.mem_id) or TextCounts()

    def _add_up(self, own_text: list[list[str]], outer: list[int]) -> None:
        totals = [self[block] for block in self.blocks]
        for block, counts, pieces in zip(self.blocks, totals, own_text, strict=True):
            text = " ".join(pieces)
            counts.text = len(text) + counts.links
            reads_as_prose = len(text) >= _LONG_ENOUGH or (len(text) >= _SHORTEST_PROSE and _PUNCTUATION.search(text))
            if reads_as_prose and counts.link_share < 0.6:
                counts.prose, counts.links = counts.text, 0  # links within a sentence are part of it
            elif block.tag not in _STRUCTURED:
                counts.scraps = len(text)
        for number in range(len(totals) - 1, 0, -1):
            inner, counts = totals[number], totals[outer[number]]
            counts.text += inner.text
            counts.links += inner.links
            counts.prose += inner.prose
            counts.scraps += inner.scraps
