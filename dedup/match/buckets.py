"""Pairs of rows that have the same key in any of several hash tables."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from dedup.match.corpus import blocks, ranges
from dedup.model.arrays import Flags, Integers
from dedup.text.sets import distinct

_PAIRS_AT_ONCE = 100_000


def sharing_a_bucket(
    tables: Iterable[Integers], left: Integers, right: Integers | None, keep: Callable[[Integers, Integers], Flags]
) -> tuple[Integers, Integers]:
    """Find each such pair once: within `left`, or between it and `right`. A table holds a key for every row.

    `keep` is a quick test, so that only likely pairs are ever held in memory.
    """
    found = np.empty(0, np.int64)
    for keys in tables:
        codes = [found]
        for a, b in _collisions(keys, left, right):
            kept = keep(a, b)
            codes.append(a[kept].astype(np.int64) << 32 | b[kept])
        found = distinct(np.concatenate(codes))
    return found >> 32, found & 0xFFFFFFFF


def _collisions(keys: Integers, left: Integers, right: Integers | None) -> Iterator[tuple[Integers, Integers]]:
    # Stable sorts, so that every table gives a pair in the same order.
    left = left[np.argsort(keys[left], kind="stable")]
    others = left if right is None else right[np.argsort(keys[right], kind="stable")]
    wanted, ordered = keys[left], keys[others]
    starts = np.arange(1, left.size + 1) if right is None else np.searchsorted(ordered, wanted)
    counts = np.searchsorted(ordered, wanted, "right") - starts
    for block in blocks(counts, _PAIRS_AT_ONCE):
        yield np.repeat(left[block], counts[block]), others[ranges(starts[block], counts[block])]
