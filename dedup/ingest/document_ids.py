"""Following each document from one scan to the next, through edits, renames and moves.

Where a file only looks like an earlier document, it gets that id, so that notes and history carry on, and the guess is
counted. A decision to move a file holds only while the count is what it was.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from dedup.index import Index, identities
from dedup.index.identities import StoredIdentity, identity_of
from dedup.model.documents import MEMBER_SEPARATOR, Document, possible_paths
from dedup.sources.drive.birth import birth_time
from dedup.sources.names import last_part


class _Proves(Enum):
    """When a clue that matches is proof, rather than a guess."""

    ALWAYS = auto()
    IF_RENAMED = auto()
    NEVER = auto()


class _Clue(NamedTuple):
    """A way to recognise an earlier document: the two give the same key."""

    key: Callable[[StoredIdentity], Hashable]  # false where the clue does not apply
    proves: _Proves
    anywhere: bool = False  # also among the documents that are gone, or that this scan did not look for


# The same file under another name comes before another file under the same name: it may have been moved onto it.
_CLUES = (
    _Clue(lambda it: it.page, _Proves.ALWAYS, anywhere=True),
    _Clue(lambda it: it.file_id and (it.file_id, it.digest, it.modified, _member(it.name)), _Proves.IF_RENAMED, True),
    _Clue(lambda it: it.name, _Proves.ALWAYS),
    _Clue(lambda it: it.digest and (it.name, it.digest, it.modified), _Proves.NEVER, anywhere=True),
    _Clue(lambda it: it.digest and (it.digest, last_part(it.name)), _Proves.NEVER),
    _Clue(lambda it: it.digest and (it.digest, it.modified), _Proves.NEVER),
    _Clue(lambda it: it.file_id and (it.file_id, last_part(it.name)), _Proves.NEVER),
)


def assign_ids(
    index: Index, documents: Sequence[Document], changed: Mapping[str, int], was_looked_for: Callable[[str], bool]
) -> None:
    """Set each document's id. `changed` has change times; `was_looked_for` tells if the scan would find a name."""
    present = [identity_of(document, changed.get(document.path, 0)) for document in documents]
    earlier = {identity.id: identity for identity in identities.every(index)}
    unclaimed, renumbered = dict(earlier), set()
    by_name = {(it.name, it.page): it for it in earlier.values() if not it.gone}
    new_names = {it.file_id: it for it in present if it.file_id and (it.name, it.page) not in by_name}
    for identity in present:
        if not (before := by_name.pop((identity.name, identity.page), None)):
            continue
        if before.file_id != identity.file_id:  # a file under its name with its bytes is the same, whatever its id
            if not identity.digest or before.digest != identity.digest:
                continue
            if before.changed_ns == identity.changed_ns:
                renumbered.add(_volume(identity))
            elif (moved := new_names.get(before.file_id)) and _is_new_copy(identity, before, moved, changed):
                continue
        identity.id, identity.guesses = unclaimed.pop(before.id).id, before.guesses

    missing = {id for id, identity in unclaimed.items() if not identity.gone and was_looked_for(identity.name)}
    newcomers = [identity for identity in present if not identity.id]
    for clue in _CLUES:
        candidates = _by_unique_key((it for id, it in unclaimed.items() if clue.anywhere or id in missing), clue)
        for key, identity in _by_unique_key(newcomers, clue).items() if candidates else ():
            if before := candidates.get(key):
                is_certain = clue.proves is _Proves.ALWAYS or (
                    clue.proves is _Proves.IF_RENAMED
                    and _volume(identity) not in renumbered
                    and _was_renamed(before, identity, changed)
                )
                identity.id, identity.guesses = unclaimed.pop(before.id).id, before.guesses + (not is_certain)
        newcomers = [identity for identity in newcomers if not identity.id]

    for id, identity in enumerate(newcomers, identities.last_id(index) + 1):
        identity.id = id
    for document, identity in zip(documents, present, strict=True):
        document.id, document.guesses = identity.id, identity.guesses
    updated = [identity for identity in present if identity != earlier.get(identity.id)]
    identities.put(index, [*updated, *(replace(unclaimed[id], gone=1) for id in missing & unclaimed.keys())])


def _was_renamed(before: StoredIdentity, now: StoredIdentity, files: Mapping[str, int]) -> bool:
    """Tell whether the file existed when `before` last changed, since a new file often gets a deleted one's id."""
    return 0 < _birth_time(now, files) <= before.changed_ns


def _is_new_copy(now: StoredIdentity, before: StoredIdentity, moved: StoredIdentity, files: Mapping[str, int]) -> bool:
    """Tell whether the document was renamed, and a copy made under its old name."""
    is_same = (moved.digest, moved.modified) == (before.digest, before.modified)
    return is_same and _was_renamed(before, moved, files) and _birth_time(now, files) > before.changed_ns


def _birth_time(identity: StoredIdentity, files: Mapping[str, int]) -> int:
    return birth_time(next((path for path in possible_paths(identity.name) if path in files), identity.name))


def _by_unique_key(candidates: Iterable[StoredIdentity], clue: _Clue) -> dict[Hashable, StoredIdentity]:
    """Map the clue's keys to identities, leaving out any key that fits more than one."""
    found: dict[Hashable, StoredIdentity | None] = {}
    for identity in candidates:
        if key := clue.key(identity):
            found[key] = None if key in found else identity
    return {key: identity for key, identity in found.items() if identity}


def _volume(identity: StoredIdentity) -> str:
    return identity.file_id.partition(":")[0]


def _member(name: str) -> str:
    return name.partition(MEMBER_SEPARATOR)[2]
