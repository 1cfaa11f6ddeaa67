"""Sets of hashes as sorted arrays. NumPy's own set routines are several times slower on these."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Hashes, Integers

_SORT_FROM = 300
Integer = TypeVar("Integer", bound=np.integer[Any])


def firsts(ordered: Integers) -> Flags:
    """Flag each element that differs from the one before it, and the first."""
    begins = np.empty(ordered.size, bool)
    begins[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return begins


def distinct(values: NDArray[Integer]) -> NDArray[Integer]:
    ordered = np.sort(values)
    return ordered[firsts(ordered)]


def tally_hashes(hashes: Hashes) -> tuple[Hashes, Integers, Integers]:
    """Return the distinct hashes, each input's position among them, and how often each occurs."""
    places, ordered = _sorted_with_places(hashes)
    begins = firsts(ordered)
    positions = np.empty(hashes.size, np.intp)
    positions[places] = begins.cumsum() - 1
    return ordered[begins], positions, np.bincount(positions)


def first_occurrences(hashes: Hashes) -> Hashes:
    """Drop repeats, and keep the given order."""
    places, ordered = _sorted_with_places(hashes)
    return hashes.take(np.sort(places[firsts(ordered)]))


def _sorted_with_places(hashes: Hashes) -> tuple[Hashes, Hashes]:
    """Return a stable argsort and the sorted hashes. It sorts 64-bit keys, as that is vectorised and argsort is not."""
    keys = np.arange(hashes.size, dtype="<u8")
    halves = keys.view("<u4")
    halves[1::2] = hashes
    keys.sort()
    return halves[::2], halves[1::2]


def locate(values: Integers, ordered: Integers) -> tuple[Integers, Flags]:
    """Return each value's position in a sorted array, and whether it is really there."""
    if not ordered.size:
        return np.zeros(values.size, np.intp), np.zeros(values.size, bool)
    positions = ordered[:-1].searchsorted(values)
    return positions, ordered.take(positions) == values


def among(values: Integers, ordered: Integers) -> Flags:
    """Flag the values that a sorted array holds."""
    if values.dtype != np.uint32 or values.size < _SORT_FROM:
        return locate(values, ordered)[1]
    places, ascending = _sorted_with_places(values.view(np.uint32))  # in order, for fewer mispredicted branches
    found = np.empty(values.size, bool)
    found[places] = locate(ascending, ordered)[1]
    return found
