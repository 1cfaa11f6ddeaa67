"""Which matches put two documents in one group."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from dedup.findings.identity import ANOTHER_NAME, identity_of
from dedup.model.documents import Document
from dedup.model.findings import ALIKE, VERSION_SHARE, Pair
from dedup.model.relations import Relation


class Partition:
    """Disjoint sets of numbers, which can be joined."""

    def __init__(self, items: Iterable[int]) -> None:
        self._parent = {item: item for item in items}

    def root(self, item: int) -> int:
        while (above := self._parent[item]) != item:
            self._parent[item] = self._parent[above]
            item = self._parent[item]
        return item

    def join(self, one: int, other: int) -> None:
        self._parent[self.root(one)] = self.root(other)

    def sets(self) -> list[list[int]]:
        found = defaultdict(list)
        for item in self._parent:
            found[self.root(item)].append(item)
        return list(found.values())


def linked_sets(documents: Sequence[Document], pairs: Sequence[Pair]) -> list[list[int]]:
    """Find the groups' documents. A match in the bands always links, and so does a close or a same-named version."""
    partition = Partition(sorted({at for pair in pairs for at in (pair.a, pair.b)}))
    loose = []
    for pair in pairs:
        if _is_sure_link(pair, documents):
            partition.join(pair.a, pair.b)
        elif pair.resemblance and pair.resemblance.share >= VERSION_SHARE and not _is_chapter(pair, documents):
            loose.append((-pair.resemblance.share, pair.a, pair.b))
    _join_if_all_match(partition, [(partition.root(a), partition.root(b)) for _, a, b in sorted(loose)])
    return [own for own in partition.sets() if len(own) > 1]


def _is_sure_link(pair: Pair, documents: Sequence[Document]) -> bool:
    # The pairs among a crowd's members are not listed, so their pairs with its hub must hold them together.
    if pair.relation.always_links or (pair.crowd and pair.relation is Relation.VERSION):
        return True
    if pair.resemblance is None or pair.resemblance.share < VERSION_SHARE:
        return False
    return pair.resemblance.share > ALIKE or bool(
        identity_of(documents[pair.a], documents[pair.b], pair.resemblance).is_same
    )


def _is_chapter(pair: Pair, documents: Sequence[Document]) -> bool:
    """Tell whether one text stands in another document, of which it is then a part and no version."""
    if pair.relation is not Relation.CONTAINS:
        return False
    identity = identity_of(documents[pair.a], documents[pair.b], pair.resemblance)
    return identity.is_same is False and identity.reason != ANOTHER_NAME


def _join_if_all_match(partition: Partition, links: list[tuple[int, int]]) -> None:
    """Join sets only so that each is linked with every other. Else a text made of two others would join those."""
    known = {*links, *((b, a) for a, b in links)}
    joined = {root: [root] for link in links for root in link}
    for a, b in links:
        if joined[a] is not joined[b] and known.issuperset(product(joined[a], joined[b])):
            partition.join(a, b)
            both = joined[a] + joined[b]
            joined |= dict.fromkeys(both, both)
