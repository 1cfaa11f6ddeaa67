"""What points to a document: its names for a reviewer, and the marks that record which links a reviewer was shown."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from dedup.index.codec import name_bytes
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.report.view import short_name
from dedup.sources.names import last_part

_NAMED = 3
_MOST_MARKS = 100  # more links than this share one mark, as the marks must fit in a cell


class InboundLink(NamedTuple):
    name: str
    document: Document | None  # None for a shortcut or a symbolic link

    @property
    def label(self) -> str:
        return short_name(self.document) if self.document else last_part(self.name)

    @property
    def mark(self) -> str:
        """What identifies it from scan to scan. A document's id follows it through renames."""
        return str(self.document.id) if self.document else xxh3_64_hexdigest(name_bytes(self.name))


def inbound_links(findings: Findings, position: int) -> list[InboundLink]:
    if position not in findings.linked_from:
        return []
    documents = (findings.documents[at] for at in findings.linked_from[position])
    shortcuts = (InboundLink(name, None) for name in findings.shortcuts_to.get(position, ()))
    return [*(InboundLink(document.name, document) for document in documents), *shortcuts]


def links_summary(links: Sequence[InboundLink]) -> str:
    """Name a few, and count the rest."""
    names = ", ".join(link.label for link in links[:_NAMED])
    return f"{names} and {len(links) - _NAMED:,} more" if len(links) > _NAMED else names


def link_marks(links: Sequence[InboundLink]) -> tuple[str, ...]:
    marks = sorted(link.mark for link in links)
    return (xxh3_64_hexdigest(" ".join(marks).encode()),) if len(marks) > _MOST_MARKS else tuple(marks)


def unseen_links(links: Sequence[InboundLink], shown: Collection[str]) -> list[InboundLink]:
    """Return the links that are not among the marks of those that a reviewer was shown."""
    seen = set(shown)
    return [] if seen.issuperset(link_marks(links)) else [link for link in links if link.mark not in seen]
