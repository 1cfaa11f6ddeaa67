"""Following each document from one scan to the next, through edits, renames and moves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec.structs import replace

from dedup.index import Index, identities
from dedup.index.codec import name_bytes
from dedup.index.identities import Identity
from dedup.model.documents import Document

Clue = Callable[[Identity], Hashable]  # false where it says nothing


def assign_ids(index: Index, documents: Sequence[Document], was_looked_for: Callable[[str], bool]) -> None:
    """`was_looked_for` tells whether this scan would have found a name if it were still there."""
    present = [_identity(document) for document in documents]
    earlier = {identity.id: identity for identity in identities.every(index)}
    unchanged = {(it.name, it.file_id, it.page): it.id for it in earlier.values() if not it.gone}
    for identity in present:
        identity.id = unchanged.pop((identity.name, identity.file_id, identity.page), 0)

    taken = {identity.id for identity in present}
    unclaimed = {id: identity for id, identity in earlier.items() if id not in taken}
    missing = {id for id, identity in unclaimed.items() if not identity.gone and was_looked_for(identity.name)}
    anywhere = set(unclaimed)
    # The same file under another name comes before another file under the same name: it may have been moved onto it.
    clues: list[tuple[Clue, set[int]]] = [
        (lambda it: it.page, anywhere),
        (lambda it: it.file_id and (it.file_id, it.digest, it.modified, _member(it.name)), anywhere),
        (lambda it: it.name, missing),
        (lambda it: it.digest and (it.name, it.digest, it.modified), anywhere),
        (lambda it: it.digest and (it.digest, _last_part(it.name)), missing),
        (lambda it: it.digest and (it.digest, it.modified), missing),
        (lambda it: it.file_id and (it.file_id, _last_part(it.name)), missing),
    ]
    newcomers = [identity for identity in present if not identity.id]
    for clue, allowed in clues:
        candidates = _unique((identity for id, identity in unclaimed.items() if id in allowed), clue)
        for key, identity in _unique(newcomers, clue).items() if candidates else ():
            if key in candidates:
                identity.id = unclaimed.pop(candidates[key].id).id
        newcomers = [identity for identity in newcomers if not identity.id]

    for id, identity in enumerate(newcomers, identities.last_id(index) + 1):
        identity.id = id
    for document, identity in zip(documents, present, strict=True):
        document.id = identity.id
    changed = [identity for identity in present if identity != earlier.get(identity.id)]
    identities.put(index, [*changed, *(replace(unclaimed[id], gone=1) for id in missing & unclaimed.keys())])


def _identity(document: Document) -> Identity:
    page = document.page
    known_as = name_bytes("\0".join((page.wiki, page.space, page.id))) if page else b""
    return Identity(0, document.name, known_as, document.file_id, document.digest, document.modified)


def _unique(candidates: Iterable[Identity], clue: Clue) -> dict[Hashable, Identity]:
    """A clue that fits two documents points to neither."""
    found: dict[Hashable, Identity | None] = {}
    for identity in candidates:
        if key := clue(identity):
            found[key] = None if key in found else identity
    return {key: identity for key, identity in found.items() if identity}


def _member(name: str) -> str:
    return name.partition("!/")[2]


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]
