"""A Bloom filter per text, so that one new document can be screened against all without loading their features."""

import numpy as np
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Hashes
from dedup.text.pieces import is_long, slices

_BITS_PER_HASH = 10  # at least; with three probes, under 2% of absent hashes pass
_PROBES = np.array([[0x9E3779B1], [0x85EBCA6B], [0xC2B2AE35]], np.uint32)


def bloom_filter(*arrays: Hashes) -> bytes:
    """Build a filter. Its size is a power of two, so filters fall into a few sizes, each probed as one array."""
    count = sum(map(len, arrays))
    size = 1 << max(6, (count * _BITS_PER_HASH).bit_length())
    if is_long(count):  # slower, but without a byte for each bit
        packed = np.zeros(size // 8, np.uint8)
        for at in (_positions(hashes[part], size).ravel() for hashes in arrays for part in slices(hashes.size)):
            np.bitwise_or.at(packed, at >> 3, (1 << (at & 7)).astype(np.uint8))
        return packed.tobytes()
    bits = np.zeros(size, bool)
    bits[_positions(np.concatenate(arrays), size)] = True
    return np.packbits(bits, bitorder="little").tobytes()


def may_hold(filters: NDArray[np.uint8], hashes: Hashes) -> Flags:
    """Probe filters of one size. The result has a row per filter and a column per hash: false where surely absent."""
    first, second, third = (
        filters.take(probe >> 3, axis=1) & (1 << (probe & 7)).astype(np.uint8) != 0
        for probe in _positions(hashes, filters.shape[1] * 8)
    )
    return first & second & third


def _positions(hashes: Hashes, size: int) -> Hashes:
    return (hashes * _PROBES) >> np.uint32(33 - size.bit_length())
