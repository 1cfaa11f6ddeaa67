import random
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from dedup.findings import alignment
from dedup.findings.alignment import align
from dedup.findings.word_diff import stretches

sequences = st.lists(st.integers(0, 5), max_size=80)


def in_common(a, b):
    spans = align(a, b)
    assert [item for span in spans for item in a[span.a_start : span.a_end]] == a
    assert [item for span in spans for item in b[span.b_start : span.b_end]] == b
    equal = [span for span in spans if span.equal]
    assert all(a[span.a_start : span.a_end] == b[span.b_start : span.b_end] for span in equal)
    return sum(span.a_end - span.a_start for span in equal)


@given(sequences, sequences)
def test_short_sequences_are_aligned_exactly(a, b):
    assert in_common(a, b) == LCSseq.similarity(a, b)


@given(sequences, sequences)
def test_the_method_for_long_sequences_is_always_valid(a, b):
    with mock.patch.multiple(alignment, EXACT_CELLS=64, _WINDOW=8):
        assert in_common(a, b) <= LCSseq.similarity(a, b)


def test_a_long_insertion_and_scattered_edits_in_a_book():
    rng = random.Random(0)
    a = [rng.randrange(5_000) for _ in range(100_000)]
    b = [*a[:30_000], *range(-20_000, 0), *(item for at, item in enumerate(a[30_000:]) if at % 1_000)]
    assert in_common(a, b) == len(a) - 70


words = st.lists(st.sampled_from(["one", "two,", "12", "東京", "x.\ny"])).map(" ".join)


@given(words, words)
def test_stretches_join_back_to_both_texts(a, b):
    found = stretches(a, b)
    assert ("".join(it.a for it in found), "".join(it.b for it in found)) == (a, b)


def test_only_the_changed_word_is_marked():
    assert [(it.a, it.b) for it in stretches("Pay 12, now.", "Pay 15, now.") if not it.equal] == [("12", "15")]
