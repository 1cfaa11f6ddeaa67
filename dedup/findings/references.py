"""Which documents point to which."""

from collections import defaultdict
from collections.abc import Sequence

from dedup.model.documents import Document
from dedup.model.findings import Scan
from dedup.sources.coverage import stored_settings
from dedup.sources.links.paths import PathResolver
from dedup.sources.names import parent
from dedup.text.reference_lists import unpacked_references


def linked_from(documents: Sequence[Document], scan: Scan) -> dict[int, list[int]]:
    """Map the position of each document that others point to, to theirs. A crawled page is no target."""
    if not any(document.references for document in documents):
        return {}
    paths = PathResolver(documents, stored_settings(scan).links, scan.links)
    sources: defaultdict[int, list[int]] = defaultdict(list)
    known: dict[str, list[int]] = {}  # the pages of one folder repeat the same navigation
    place = None
    for at, document in enumerate(documents):
        if not document.references:
            continue
        if place != (place := (parent(document.name), document.format)):
            known = {}
        targets: set[int] = set()
        for reference in unpacked_references(document.references):
            if reference not in known:
                known[reference] = paths.targets(reference, document)
            targets.update(known[reference])
        for target in targets - {at}:
            sources[target].append(at)
    return dict(sources)
