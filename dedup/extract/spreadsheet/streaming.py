"""Reading a part element by element, since the tree of a large sheet takes many times its size in memory."""

from collections.abc import Iterator

from lxml import etree

from dedup.extract import xml
from dedup.extract.package import Package


def streamed(package: Package, part: str, *tags: str, with_root: bool = False) -> Iterator[xml.Element]:
    """Yield each element with one of these tags once it is whole, and drop it. End with what is left of the root."""
    with package.open(part) as file:
        events = etree.iterparse(file, tag=tags, **xml.SAFE_OPTIONS)
        previous = None
        for _, element in events:
            yield element
            element.clear()
            # The parser may still need the element that it has just ended, so each is removed one step later.
            if previous is not None and (parent := previous.getparent()) is not None:
                parent.remove(previous)
            previous = element
    if with_root:
        yield events.root
