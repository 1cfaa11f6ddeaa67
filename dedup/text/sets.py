"""Sets of hashes as sorted arrays. NumPy's own set routines are several times slower on these."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Integers

Integer = TypeVar("Integer", bound=np.integer[Any])


def firsts(ordered: Integers) -> Flags:
    """Where does a new value begin?"""
    begins = np.ones(ordered.size, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return begins


def distinct(values: NDArray[Integer]) -> NDArray[Integer]:
    ordered = np.sort(values)
    return ordered[firsts(ordered)]


def located(values: Integers, ordered: Integers) -> tuple[Integers, Flags]:
    """Each value's position in a sorted array, and whether it is really there."""
    if not ordered.size:
        return np.zeros(values.size, np.intp), np.zeros(values.size, bool)
    positions = np.minimum(np.searchsorted(ordered, values), ordered.size - 1)
    return positions, ordered.take(positions) == values


def among(values: Integers, ordered: Integers) -> Flags:
    return located(values, ordered)[1]
