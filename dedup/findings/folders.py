"""Folders that are largely copies of each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from dedup.model.documents import MEDIA_FORMATS, Document
from dedup.model.findings import FolderPair, Pair
from dedup.model.relations import Relation
from dedup.sources.names import parent, within

MIN_SHARE = 0.6  # of the documents in the smaller folder
MIN_DOCUMENTS = 2

Folders = tuple[str, str]


def folder_pairs(documents: Sequence[Document], pairs: Sequence[Pair]) -> list[FolderPair]:
    """Find the pairs of folders that are largely copies. A copied tree is listed once, by its top folder."""
    links: defaultdict[Folders, list[tuple[int, int, bool]]] = defaultdict(list)
    for pair in pairs:
        if pair.relation.in_bands:
            identical = pair.relation is Relation.IDENTICAL
            for a, b in _counterparts(parent(documents[pair.a].name), parent(documents[pair.b].name)):
                if a < b:
                    links[a, b].append((pair.a, pair.b, identical))
                else:
                    links[b, a].append((pair.b, pair.a, identical))
    sizes = _document_counts(documents)
    found = {}
    for (a, b), linked in links.items():
        if len(linked) >= MIN_DOCUMENTS and (alike := _pair_if_alike(a, b, linked, sizes, documents)):
            found[a, b] = alike
    tops = [
        alike
        for folders, alike in found.items()
        if not any((min(above), max(above)) in found for above in list(_counterparts(*folders))[1:])
    ]
    return sorted(tops, key=lambda alike: (-alike.matched_b, alike.a, alike.b))


def _counterparts(a: str, b: str) -> Iterator[Folders]:
    """Yield the two folders, then their parents for as long as the folders just left have the same name."""
    while a != b and a and b:
        yield a, b
        above_a, above_b = parent(a), parent(b)
        if a[len(above_a) :].casefold() != b[len(above_b) :].casefold():
            return
        a, b = above_a, above_b


def _document_counts(documents: Sequence[Document]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    direct = Counter(parent(document.name) for document in documents if document.format not in MEDIA_FORMATS)
    for folder, count in direct.items():
        while folder:
            sizes[folder] += count
            folder = parent(folder)
    return sizes


def _pair_if_alike(
    a: str, b: str, linked: list[tuple[int, int, bool]], sizes: Counter[str], documents: Sequence[Document]
) -> FolderPair | None:
    in_a, in_b = {link[0] for link in linked}, {link[1] for link in linked}
    size_a, size_b = sizes[a] - sizes[b] * within(b, [a]), sizes[b]
    if min(len(in_a), len(in_b)) < MIN_DOCUMENTS or (len(in_a) < MIN_SHARE * size_a and len(in_b) < MIN_SHARE * size_b):
        return None
    identical = {link[1] for link in linked if link[2]}
    redundant = sum(documents[at].size for at in in_b)
    names = a.removesuffix("!"), b.removesuffix("!")  # the top of an archive
    return FolderPair(*names, max(size_a, len(in_a)), size_b, len(in_a), len(in_b), len(identical), redundant)
