"""Sets of hashes as sorted arrays. NumPy's own set routines are several times slower on these."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Hashes, Integers

_SORT_FROM = 300
Integer = TypeVar("Integer", bound=np.integer[Any])


def firsts(ordered: Integers) -> Flags:
    """Where does a new value begin?"""
    begins = np.empty(ordered.size, bool)
    begins[:1] = True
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


def _sorted_with_places(hashes: Hashes) -> tuple[Hashes, Hashes]:
    """Sorting one array of 64-bit keys is vectorised, and a stable argsort is not."""
    keys = np.arange(hashes.size, dtype="<u8")
    halves = keys.view("<u4")
    halves[1::2] = hashes
    keys.sort()
    return halves[::2], halves[1::2]


def located(values: Integers, ordered: Integers) -> tuple[Integers, Flags]:
    """Each value's position in a sorted array, and whether it is really there."""
    if not ordered.size:
        return np.zeros(values.size, np.intp), np.zeros(values.size, bool)
    positions = ordered[:-1].searchsorted(values)
    return positions, ordered.take(positions) == values


def among(values: Integers, ordered: Integers) -> Flags:
    if values.dtype != np.uint32 or values.size < _SORT_FROM:
        return located(values, ordered)[1]
    places, ascending = _sorted_with_places(values.view(np.uint32))  # searching in order spares the processor's guesses
    found = np.empty(values.size, bool)
    found[places] = located(ascending, ordered)[1]
    return found
