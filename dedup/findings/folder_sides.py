"""A copied folder has one live side, and every keeper is taken from it."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from dedup.findings.name_signs import signs_in
from dedup.findings.version_marks import marks_in
from dedup.model.documents import Document
from dedup.model.findings import FolderPair, KeeperRank, Pair
from dedup.model.relations import Relation
from dedup.sources.names import last_part, parent


def on_dead_sides(
    documents: Sequence[Document], pairs: Sequence[Pair], folders: Sequence[FolderPair], ranks: Mapping[int, KeeperRank]
) -> set[int]:
    """Find the documents with a match on the live side of their folder. Folders of versions or records have none."""
    copied = [(it.a, it.b) for it in folders if 2 * it.identical >= it.matched_b]
    sides = {side for both in copied for side in both}
    if not sides:
        return set()

    @cache
    def holders(folder: str) -> list[str]:
        return [it for it in _upwards(folder) if it in sides]

    has_twin = {at for pair in pairs if pair.relation is Relation.IDENTICAL for at in (pair.a, pair.b)}
    held: defaultdict[str, set[int]] = defaultdict(set)
    keepers: Counter[str] = Counter()
    last_work: dict[str, float] = defaultdict(float)
    for at, document in enumerate(documents):
        for side in holders(parent(document.name)):
            held[side].add(at)
            keepers[side] += at in ranks and ranks[at].incumbent
            last_work[side] = max(last_work[side], 0 if at in has_twin else document.date or 0)

    def liveliness(side: str, other: str) -> tuple[object, ...]:
        signs = signs_in(_own_folders(side, other))
        own, theirs = marks_in(last_part(side)), marks_in(last_part(other))
        marks = (not own.date, own.date, not own.version, own.version) if own.words == theirs.words else ()
        by_name = not signs.old, not signs.personal, not signs.draft, not signs.copy, marks, signs.final
        return *by_name, keepers[side], last_work[side], len(held[side]), -len(side), side

    matches: defaultdict[int, list[int]] = defaultdict(list)
    for pair in pairs:
        matches[pair.a].append(pair.b)
        matches[pair.b].append(pair.a)
    dead: set[int] = set()
    for a, b in copied:
        live, other = (a, b) if liveliness(a, b) > liveliness(b, a) else (b, a)
        # Of two folders inside each other, the inner one's documents are its own.
        inside = held[other] - held[live] if held[live] < held[other] else held[other]
        alive = held[live] - inside
        dead |= {at for at in inside if not alive.isdisjoint(matches[at])}
    return dead


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder.removesuffix("!")
        folder = parent(folder)


def _own_folders(side: str, other: str) -> tuple[str, ...]:
    own, theirs = (it.replace(os.sep, "/").split("/") for it in (side, other))
    return tuple(name for name in own if name not in theirs)
