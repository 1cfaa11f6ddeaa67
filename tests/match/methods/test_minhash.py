import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.match.methods import minhash
from tests.match.scorers import assert_joins_find, inputs_of
from tests.prose import word


def jaccard(a, b):
    def shingles(text, by_characters):
        items, length = (text, 5) if by_characters else (text.split(), 3)
        return {tuple(items[at : at + length]) for at in range(len(items) - length + 1)}

    short = min(len(a.split()), len(b.split())) < minhash.SHORT
    one, other = shingles(a, short), shingles(b, short)
    return len(one & other) / max(len(one | other), 1)


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.sampled_from([4, 20, 52, 100]), st.sampled_from([0.3, 0.7, 0.9]))
def test_scores_are_true_jaccard_on_both_sides_of_the_length_boundary(seed, length, threshold):
    rng = random.Random(seed)
    words = [word(rng) for _ in range(length)]
    texts = [
        " ".join(word(rng) if rng.random() < 0.03 else it for it in words[: length - rng.randrange(length // 8 + 1)])
        for _ in range(10)
    ]
    scores = np.array([[jaccard(a, b) for a in texts] for b in texts])
    assert_joins_find(minhash.build(inputs_of(texts=texts)), scores, threshold)


@pytest.mark.parametrize("size", [10, 300])
def test_pairs_right_at_the_threshold_are_missed_no_more_often_than_stated(size):
    sets = np.sort(np.random.default_rng(0).integers(0, 2**31 - 1, (2000, size), np.int32))
    packed = [own.tobytes() for own in sets] + [own[: size * 7 // 10].tobytes() for own in sets]
    assert minhash.ShingleSets(packed).pairs(np.arange(4000), None, 0.7).a.size >= 2000 * (1 - minhash.MISS)


@given(st.floats(0.1, 1))
def test_bands_are_short_enough_for_any_threshold(threshold):
    assert minhash.miss_chance(threshold, minhash.band_length(threshold)) <= minhash.MISS


def test_product_descriptions_are_compared_and_texts_under_a_shingle_match_nothing(drive):
    drive.put("a.txt", "Stainless steel water bottle, 750 ml, keeps drinks cold for 24 hours")
    drive.put("b.txt", "Stainless-steel water bottle (750 ml) - keeps drinks cool for 24 hours")
    drive.put("c.txt", "Cotton bath towel, 70 x 140 cm, machine washable")
    drive.put("d.txt", "Mug")
    drive.put("e.txt", "MUG")
    result = drive.scan(method="minhash")
    assert drive.relations(result) == {("a.txt", "b.txt"): "similar"}
    assert drive.statuses(result)["d.txt"] == "too-short"
