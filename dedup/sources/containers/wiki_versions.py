"""Turning parts into documents, and leaving out the wiki pages that a newer export repeats."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from dedup.model.documents import MEMBER_SEPARATOR, Document, Entry, Kind, Part, Status, WikiPage
from dedup.sources.containers.wikis import dokuwiki
from dedup.sources.containers.wikis.addresses import DUMP_FORMATS, export_of, export_of_dump, live_address
from dedup.sources.names import within


def document_of(entry: Entry, part: Part) -> Document:
    name = entry.path + MEMBER_SEPARATOR + part.member if part.member else entry.path
    modified = entry.modified_ns / 1e9 or None
    return Document(*astuple(part), name=name, source=entry.source, modified=modified, file_id=entry.file_id)


def current_documents(
    documents: list[Document], base_urls: Mapping[str, str], whole_exports: Sequence[str] = ()
) -> tuple[list[Document], int]:
    """Return the documents that no newer export repeats, and the number left out. Also set each page's live link."""
    spaces: dict[tuple[str, str], dict[str, list[Document]]] = defaultdict(lambda: defaultdict(list))
    damaged: set[str] = set()
    for document in documents:
        if page := document.page:
            spaces[page.wiki, page.space][export_of(document, page)].append(document)
            document.link = _live_link(document, page, base_urls) if base_urls else ""
        elif document.format in DUMP_FORMATS:  # the row that says why a dump was not read to its end
            damaged.add(export_of_dump(document))

    def is_whole(name: str, export: list[Document]) -> bool:
        says_so = any(document.page and document.page.whole for document in export)
        return name not in damaged and (says_so or within(export[0].name, whole_exports))

    repeated: set[str] = set()
    for exports in spaces.values():
        for document, is_repeated in _outdated_documents(exports, is_whole):
            if is_repeated:
                repeated.add(document.name)
            else:
                document.status, document.detail = Status.REMOVED, ""
                document.drop_text()
    if not repeated:
        return documents, 0
    return [document for document in documents if document.name not in repeated], len(repeated)


def _outdated_documents(
    exports: Mapping[str, list[Document]], is_whole: Callable[[str, list[Document]], bool]
) -> Iterator[tuple[Document, bool]]:
    """Yield (document, True) if a newer export repeats it, and (document, False) if a newer, whole export lacks it."""
    if len(exports) < 2:
        return
    copies = Counter(_identity(document) for export in exports.values() for document in export)
    wikis_with: defaultdict[tuple[str, str], list[_Wiki]] = defaultdict(list)
    newer: set[tuple[str, str]] = set()
    for name, export in sorted(exports.items(), key=lambda item: _recency(item[1], copies), reverse=True):
        distinctive, has_unique_ids = set(map(_identity, filter(_is_distinctive, export))), _has_unique_id(export[0])
        shared = Counter(wiki for page in distinctive for wiki in wikis_with[page])
        # Two wikis can share a space's key and some ids, but not half their pages by id and title.
        same_wikis = [
            wiki
            for wiki, count in shared.most_common()
            if 2 * count >= (min(len(distinctive), len(wiki.pages)) if has_unique_ids else len(distinctive))
        ]
        for document in export:
            id, _ = identity = _identity(document)
            if any(id in wiki.ids for wiki in same_wikis) or (has_unique_ids and identity in newer):
                yield document, True
            elif any(wiki.whole is not None and _page_of(document) not in wiki.whole for wiki in same_wikis):
                yield document, False
        wiki, ids = same_wikis[0] if same_wikis else _Wiki(), {_identity(document)[0] for document in export}
        for page in distinctive - wiki.pages:
            wikis_with[page].append(wiki)
        wiki.ids |= ids
        wiki.pages |= distinctive
        if is_whole(name, export):
            wiki.whole = ids if wiki.whole is None else wiki.whole & ids
        newer.update(map(_identity, export))


class _Wiki(Struct, eq=False):
    """What the newer exports of one wiki hold."""

    ids: set[str] = set()
    pages: set[tuple[str, str]] = set()  # those that tell it from other wikis
    whole: set[str] | None = None  # the ids that all its whole exports have, if there are any


def _page_of(document: Document) -> str:
    """Return the id of a page, or of an attachment's page, since even a whole export may leave attachments out."""
    id = _identity(document)[0]
    return id if document.kind is Kind.PAGE else id.partition("/")[0]


def _identity(document: Document) -> tuple[str, str]:
    """Return the id and the title. The id alone is not enough: two installations hand out the same numbers."""
    return document.page.id if document.page else "", document.title


def _is_distinctive(document: Document) -> bool:
    """Tell whether this is a page that helps to tell its wiki from others."""
    if document.kind is not Kind.PAGE or not document.page:
        return False
    return _has_unique_id(document) or not dokuwiki.is_stock_page(document.page.id)


def _has_unique_id(document: Document) -> bool:
    """Tell whether the wiki generates its ids. DokuWiki's are mere names, which two wikis can share."""
    return document.page is not None and document.page.wiki != dokuwiki.WIKI


def _recency(export: list[Document], copies: Counter[tuple[str, str]]) -> tuple[float, float, str]:
    """Rank an export by its date, or else by edits to pages that others hold too: its latest may since be deleted."""
    exported = max((document.page.exported or 0 for document in export if document.page), default=0)
    edited = max((document.date or 0 for document in export if copies[_identity(document)] > 1), default=0)
    return exported or edited, max(document.modified or 0 for document in export), export[0].name


def _live_link(document: Document, page: WikiPage, base_urls: Mapping[str, str]) -> str:
    paths = [path for path in base_urls if within(document.name, [path])]
    base = base_urls[max(paths, key=len)] if paths else base_urls.get(page.space)
    return live_address(base, document, page) if base else ""
