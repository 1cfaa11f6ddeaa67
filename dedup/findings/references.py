"""Which documents, shortcuts and symbolic links point to which documents."""

from collections import defaultdict
from collections.abc import Sequence

from dedup.model.documents import NOT_READ, Document
from dedup.model.findings import Findings, Scan
from dedup.sources.coverage import stored_settings
from dedup.sources.links.file_lookup import slashed
from dedup.sources.links.paths import PathResolver
from dedup.sources.links.wiki_names import WikiResolver
from dedup.sources.names import parent
from dedup.text.reference_lists import unpacked_references


def find_links(
    documents: Sequence[Document], scan: Scan, earlier: Findings | None = None
) -> tuple[dict[int, list[int]], dict[int, list[str]]]:
    """Return the findings' `linked_from` and `shortcuts_to`. A crawled page is no target: `site_audit/` sees to it."""
    if earlier:
        _keep_references_of_unread(documents, earlier.documents)
    if not (scan.shortcuts or scan.links or any(document.references for document in documents)):
        return {}, {}
    paths = PathResolver(documents, stored_settings(scan).links, scan.links)
    shortcuts = _shortcuts_to(documents, scan, paths)
    return {at: [] for at in shortcuts} | _linked_from(documents, paths), shortcuts


def _keep_references_of_unread(documents: Sequence[Document], earlier: Sequence[Document]) -> None:
    """Give a document that could not be read this time its last references. Someone may merely have it open."""
    unread = {document.id: document for document in documents if document.status in NOT_READ}
    for before in earlier if unread else ():
        if before.id in unread:
            unread[before.id].references = before.references


def _linked_from(documents: Sequence[Document], paths: PathResolver) -> dict[int, list[int]]:
    wikis = WikiResolver(documents)
    sources: defaultdict[int, list[int]] = defaultdict(list)
    known: dict[str, list[int]] = {}  # the pages of one folder repeat the same navigation
    place = None
    for at, document in enumerate(documents):
        if not document.references:
            continue
        if place != (place := (parent(document.name), document.format, document.page)):
            known = {}
        targets: set[int] = set()
        for reference in unpacked_references(document.references):
            if reference not in known:
                known[reference] = wikis.targets(reference, document) or paths.targets(reference, document)
            targets.update(known[reference])
        for target in targets - {at}:
            sources[target].append(at)
    return dict(sources)


def _shortcuts_to(documents: Sequence[Document], scan: Scan, paths: PathResolver) -> dict[int, list[str]]:
    targets = {link: paths.at(slashed(real)) for link, real in scan.links.items()}
    for name, spellings in scan.shortcuts.items():
        targets[name] = paths.first_target(spellings, Document("shortcut", name=name, source=""))
    shortcuts: defaultdict[int, list[str]] = defaultdict(list)
    for name, found in sorted(targets.items()):
        for at in found:
            if documents[at].path != name:
                shortcuts[at].append(name)
    return dict(shortcuts)
