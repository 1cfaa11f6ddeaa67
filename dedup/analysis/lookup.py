"""The lookup of one new document in a stored scan, scored as that scan would have. Nothing is written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_matrix

from dedup.analysis.cache import ResultCache
from dedup.analysis.measuring import as_matches, with_differences, with_resemblances
from dedup.analysis.under_bands import candidates, find_contained, find_versions
from dedup.analysis.vectors import vectors_by_model
from dedup.findings.pairs import TextMatch, sample_of
from dedup.findings.relations import Evidence, is_mutual, matching_pair
from dedup.index import Index, scans, texts
from dedup.match.corpus import Corpus, Scored, corpus_of
from dedup.match.cosine import cosines
from dedup.match.methods import Method, cosine_bands
from dedup.match.postings import postings_of
from dedup.match.prefilter import Query, batch_filters, candidates_for
from dedup.match.scorer import Compute
from dedup.model.documents import Document, Status
from dedup.model.features import StoredText
from dedup.model.findings import CROWD, Pair
from dedup.settings import MatchSettings
from dedup.workers import Runner

_NEW = -1  # the text id of the document that is looked up


class Lookup:
    def __init__(self, index: Index, runner: Runner, scope: scans.Scope, settings: MatchSettings) -> None:
        self.documents = scans.documents_of(index, scope)
        self._index, self._runner = index, runner
        self._method, self._share = cosine_bands(settings), settings.contains
        self._corpus_model = scans.corpus_model_of(index, scope)
        self._text_ids = np.frombuffer(self._corpus_model.text_ids, np.int64)
        self._filters = batch_filters(texts.filters(index, self._text_ids.tolist()))
        self._by_text: defaultdict[str, list[int]] = defaultdict(list)
        self._by_digest: defaultdict[str, list[int]] = defaultdict(list)
        self._by_text_id = {document.text_id: document for document in self.documents}
        for at, document in enumerate(self.documents):
            if document.digest:
                self._by_digest[document.digest].append(at)
            if document.status is Status.OK:
                self._by_text[document.text_hash].append(at)

    def pairs(self, new: Document, text: StoredText | str) -> Iterator[tuple[int, Pair]]:
        """Yield the position of each document that matches, with a pair in which it is 0 and the new one is 1."""
        found = dict.fromkeys(self._by_digest[new.digest] + self._by_text[new.text_hash], TextMatch(0, 1, Evidence()))
        if isinstance(text, StoredText) and new.words >= self._method.min_words:
            for text_hash, match in self._near_matches(new, text):
                found = dict.fromkeys(self._by_text[text_hash], match) | found
        for at, (a, b, evidence) in sorted(found.items()):
            if pair := matching_pair([self.documents[at], new], a, b, evidence, self._method):
                yield at, pair

    def _near_matches(self, document: Document, new: StoredText) -> Iterator[tuple[str, TextMatch]]:
        """Yield the matches of the new text, each with the hash of the stored one."""
        similar, share = self._method.similar, self._share
        cache = ResultCache(self._index, self._runner, {_NEW: new.packed})
        alone = corpus_of([new.features.arrays], [new.features.terms.words])
        alone, vector = vectors_by_model(alone, self._corpus_model, cache.by_row([_NEW]))
        query = Query(alone.vocabulary[vector.indices], vector.data, alone.passages)
        own_fingerprints = np.frombuffer(self._corpus_model.own_fingerprints, np.int64)
        text_ids = self._text_ids[candidates_for(self._filters, query, own_fingerprints, similar, share)].tolist()

        held = [self._by_text_id[text_id] for text_id in text_ids]
        arrays = chain([new.features.arrays], texts.features(self._index, text_ids))
        corpus = corpus_of(arrays, [new.features.terms.words, *(it.words for it in held)])
        samples = [sample_of([self.documents[at] for at in self._by_text[it.text_hash]]) for it in held]
        compute, samples = cache.by_row([_NEW, *text_ids]), [replace(document, text_hash=""), *samples]
        corpus, vectors = vectors_by_model(corpus, self._corpus_model, compute)
        ignored = self._corpus_model.ignored
        for match in matches_of_first(corpus, vectors, samples, ignored, self._method, share, compute):
            yield samples[match.a or match.b].text_hash, match._replace(a=int(match.a == 0), b=int(match.b == 0))


def matches_of_first(
    corpus: Corpus,
    vectors: csr_matrix,
    samples: Sequence[Document],
    ignored: Sequence[str],
    method: Method,
    share: float,
    compute: Compute,
) -> list[TextMatch]:
    """Match the first of a few texts with the others as a scan would, and work out all their differences."""
    rows, scores = np.arange(1, corpus.size), partial(cosines, vectors)
    scored = Scored(rows * 0, rows, scores(rows * 0, rows))
    closest = scored.where(np.argsort(-scored.score, kind="stable")[: CROWD + 1])
    matches = as_matches(closest.at_least(method.similar), samples)

    unlike = np.append(True, scored.score < method.similar)
    shared = postings_of(corpus).of_rows(unlike)
    containers, _ = candidates(corpus, shared.of_fingerprints(shared.rows[shared.starts] == 0), [], share)
    inside = find_contained([pair for pair in containers if 0 in pair], ignored, share, compute)
    taken = {frozenset((match.a, match.b)) for match in matches + inside}
    near = [(0, row) for row in closest.b.tolist()]
    matches += find_versions(corpus, near, taken, samples, scores, ignored, compute)
    matches += [match for match in inside if is_mutual(match.evidence.overlap, share)]
    one_way = [match for match in inside if not is_mutual(match.evidence.overlap, share)]
    return with_resemblances(with_differences(matches, samples, compute) + one_way, samples, ignored, compute)
