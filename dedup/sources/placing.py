"""Giving parts their place in a source, and leaving out wiki exports that a newer one replaces."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import astuple

from dedup.files import within
from dedup.model.documents import MEMBER_SEPARATOR, Document, Entry, Kind, Part, WikiPage
from dedup.sources.wikis import dokuwiki
from dedup.sources.wikis.addresses import DUMP_FORMATS, export_of, export_of_dump, live_address


def place(entry: Entry, part: Part) -> Document:
    name = entry.path + MEMBER_SEPARATOR + part.member if part.member else entry.path
    modified = entry.modified_ns / 1e9 or None
    return Document(*astuple(part), name=name, source=entry.source, modified=modified, file_id=entry.file_id)


def current_documents(documents: list[Document], base_urls: Mapping[str, str]) -> tuple[list[Document], int]:
    """The documents without those of replaced exports, and how many those were. Pages get their live addresses."""
    spaces: dict[tuple[str, str], dict[str, list[Document]]] = defaultdict(lambda: defaultdict(list))
    damaged: set[str] = set()
    for document in documents:
        if page := document.page:
            spaces[page.wiki, page.space][export_of(document, page)].append(document)
            document.link = _link(document, page, base_urls) if base_urls else ""
        elif document.format in DUMP_FORMATS:  # the row that says why a dump was not read to its end
            damaged.add(export_of_dump(document))
    replaced = {document.name for exports in spaces.values() for document in _replaced(exports, damaged)}
    if not replaced:
        return documents, 0
    return [document for document in documents if document.name not in replaced], len(replaced)


def _replaced(exports: Mapping[str, list[Document]], damaged: set[str]) -> Iterator[Document]:
    """An export is replaced once newer ones repeat half of its pages: the others have been deleted since.

    With less, a newer export is partial or comes from another wiki, and replaces at most the pages that it repeats.
    """
    if len(exports) < 2:
        return
    copies = Counter(_identity(document) for export in exports.values() for document in export)
    newer: set[tuple[str, str]] = set()
    newer_and_whole: set[tuple[str, str]] = set()
    for name, export in sorted(exports.items(), key=lambda item: _recency(item[1], copies), reverse=True):
        pages = [_identity(document) for document in export if _is_telling(document)]
        if pages and 2 * sum(page in newer_and_whole for page in pages) >= len(pages):
            yield from export
        else:
            yield from (document for document in export if _has_unique_id(document) and _identity(document) in newer)
        newer.update(map(_identity, export))
        if name not in damaged:
            newer_and_whole.update(map(_identity, export))


def _identity(document: Document) -> tuple[str, str]:
    """The title is part of it because two installations of one wiki hand out the same numbers."""
    return document.page.id if document.page else "", document.title


def _is_telling(document: Document) -> bool:
    if document.kind is not Kind.PAGE or not document.page:
        return False
    return _has_unique_id(document) or not dokuwiki.is_stock_page(document.page.id)


def _has_unique_id(document: Document) -> bool:
    """DokuWiki's ids are mere names, which two wikis can share."""
    return document.page is not None and document.page.wiki != dokuwiki.WIKI


def _recency(export: list[Document], copies: Counter[tuple[str, str]]) -> tuple[float, float, str]:
    """Without a date of export, only pages that others hold too can tell: the latest page may have been deleted."""
    exported = max((document.page.exported or 0 for document in export if document.page), default=0)
    edited = max((document.date or 0 for document in export if copies[_identity(document)] > 1), default=0)
    return exported or edited, max(document.modified or 0 for document in export), export[0].name


def _link(document: Document, page: WikiPage, base_urls: Mapping[str, str]) -> str:
    paths = [path for path in base_urls if within(document.name, [path])]
    base = base_urls[max(paths, key=len)] if paths else base_urls.get(page.space)
    return live_address(base, document, page) if base else ""
