"""Sets of hashes as sorted arrays. NumPy's own set routines are several times slower on these."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Hashes, Integers

Integer = TypeVar("Integer", bound=np.integer[Any])


def firsts(ordered: Integers) -> Flags:
    """Where does a new value begin?"""
    begins = np.ones(ordered.size, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return begins


def distinct(values: NDArray[Integer]) -> NDArray[Integer]:
    ordered = np.sort(values)
    return ordered[firsts(ordered)]


def tallied(hashes: Hashes) -> tuple[Hashes, Integers, Integers]:
    """The distinct hashes, each given one's position among them, and how often each occurs."""
    places, ordered = _sorted_with_places(hashes)
    begins = firsts(ordered)
    positions = np.empty(hashes.size, np.intp)
    positions[places] = begins.cumsum() - 1
    return ordered[begins], positions, np.bincount(positions)


def first_occurrences(hashes: Hashes) -> Hashes:
    """Without repeats, in the given order."""
    places, ordered = _sorted_with_places(hashes)
    return hashes.take(np.sort(places[firsts(ordered)]))


def _sorted_with_places(hashes: Hashes) -> Hashes:
    """Sorting one array of 64-bit keys is vectorised, and a stable argsort is not."""
    keys = hashes.astype(np.uint64) << np.uint64(32) | np.arange(hashes.size, dtype=np.uint64)
    keys.sort()
    return keys.view("<u4").reshape(-1, 2).T


def located(values: Integers, ordered: Integers) -> tuple[Integers, Flags]:
    """Each value's position in a sorted array, and whether it is really there."""
    if not ordered.size:
        return np.zeros(values.size, np.intp), np.zeros(values.size, bool)
    positions = ordered[:-1].searchsorted(values)
    return positions, ordered.take(positions) == values


def among(values: Integers, ordered: Integers) -> Flags:
    return located(values, ordered)[1]
