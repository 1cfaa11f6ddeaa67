import numpy as np
import pytest

from dedup.text.minhash import LONGEST, bands_of, signature_of


@pytest.mark.parametrize("size", [40, 1_000, 9_000])
@pytest.mark.parametrize("jaccard", [0.3, 0.6, 0.9])
def test_values_and_bands_agree_as_often_as_the_theory_says(size, jaccard):
    rng, shared = np.random.default_rng(size), round(size * jaccard)
    sets = (rng.integers(0, 2**31, size, np.uint32) for _ in range(100))
    signatures = [
        [signature_of(np.append(it[:shared], own), LONGEST) for own in np.array_split(it[shared:], 2)] for it in sets
    ]
    a, b = np.array(signatures).swapaxes(0, 1)
    assert (a == b).mean() == pytest.approx(jaccard, abs=0.02)
    assert (bands_of(a, 3) == bands_of(b, 3)).mean() == pytest.approx(jaccard**3, abs=0.025)
