"""MinHash. Two sets agree in each value of their signatures with the chance of their Jaccard similarity."""

import numpy as np

from dedup.model.arrays import Hashes
from dedup.text.tokens import odd_constants

LONGEST = 128
_FACTORS = odd_constants(LONGEST, "sketch").astype(np.uint32)[:, None]  # each shuffles the 32-bit hashes
_AT_ONCE = 4_096  # hashes, which bounds the temporary array


def signature_of(hashes: Hashes, length: int) -> Hashes:
    lowest = (hashes[:_AT_ONCE] * _FACTORS[:length]).min(axis=1, initial=0xFFFFFFFF)
    for start in range(_AT_ONCE, hashes.size, _AT_ONCE):
        np.minimum(lowest, (hashes[start : start + _AT_ONCE] * _FACTORS[:length]).min(axis=1), out=lowest)
    return lowest


def bands_of(signatures: Hashes, band_length: int) -> Hashes:
    """Hash every `band_length` values of a signature, or of each row of signatures. Equal bands mark candidates."""
    count = signatures.shape[-1] // band_length
    mixed = signatures[..., : count * band_length] * _FACTORS[: count * band_length, 0]
    return mixed.reshape(*signatures.shape[:-1], count, band_length).sum(axis=-1, dtype=np.uint32)
