from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from dedup.match import crowds
from dedup.match.clusters import are_alike, clusters_of
from dedup.match.corpus import corpus_of
from dedup.match.cosine import CosineScorer
from dedup.match.weights import fit_weights, unit_vectors
from dedup.text.features import features_of
from tests.match.test_cosine import listed, one_by_one
from tests.prose import letter, prose


def joined(texts):
    features = [features_of(text) for text in texts]
    corpus = corpus_of([it.arrays for it in features], [it.terms.words for it in features])
    clusters = clusters_of(corpus)
    scorer = CosineScorer(unit_vectors(corpus.counts, fit_weights(corpus, clusters).idf), one_by_one)
    return crowds.join_with_crowds(scorer, clusters, partial(are_alike, corpus), np.ones(len(texts), int), 0.9, np.sort)


def test_fifty_letters_have_all_their_pairs():
    assert len(listed(joined([letter(n) for n in range(50)]).pairs)) == 50 * 49 // 2


@pytest.mark.parametrize("count", [51, 600])
def test_more_are_each_listed_against_the_best_one_and_other_pairs_are_still_found(count):
    others = [prose(1), prose(1) + " One more word.", prose(2)]
    result = joined([letter(n) for n in range(count)] + others)
    assert listed(result.pairs).keys() == {(0, n) for n in range(1, count)} | {(count, count + 1)}
    assert result.abridged.sum() == count - 1


def test_copies_do_not_make_a_text_less_like_its_copies():
    corpus_model = [prose(n) for n in range(30)]
    few, many = (listed(joined([*map(letter, range(count)), *corpus_model]).pairs)[0, 1] for count in (2, 300))
    assert few == pytest.approx(many, abs=0.002) and few > 0.95


def joined_sets(term_sets):
    """One cluster, in which all terms weigh the same."""
    rows, columns = zip(*((row, term) for row, terms in enumerate(term_sets) for term in terms), strict=True)
    counts = csr_matrix((np.ones(len(rows), np.uint16), (rows, columns)))
    scorer = CosineScorer(unit_vectors(counts, np.ones(counts.shape[1], np.float32)), one_by_one)
    ones = np.ones(len(term_sets), int)
    return listed(
        crowds.join_with_crowds(
            scorer, ones * 0, partial(are_alike, SimpleNamespace(counts=counts)), ones, 0.9, np.sort
        ).pairs
    )


def with_own_terms(number, count):
    return [*range(100), *range(100 * (number + 1), 100 * (number + 1) + count)]


@pytest.mark.parametrize("count", [60, 600])
def test_a_text_that_matches_one_member_but_not_the_hub_is_in_the_crowd(count):
    pairs = joined_sets([*(with_own_terms(n, 5) for n in range(count)), with_own_terms(1, 25)])
    assert [pair for pair in pairs if count in pair] in ([(1, count), (0, count)], [(0, count)])


def test_variants_that_come_first_do_not_keep_a_crowd_from_forming():
    pairs = joined_sets([with_own_terms(n, 40 if n < 25 else 2) for n in range(125)])
    assert pairs.keys() == {(min(25, n), max(25, n)) for n in range(125) if n != 25}
