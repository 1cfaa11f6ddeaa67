"""Matching one new document against a stored scan, scored as that scan would have. Nothing is written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from dedup.analysis.cache import Deriver
from dedup.analysis.matches import contained, explained
from dedup.analysis.vectors import like_the_scan
from dedup.findings.pairs import TextMatch
from dedup.findings.relations import Evidence, matching_pair
from dedup.index import Index, scans, texts
from dedup.match.corpus import Scored, corpus_of
from dedup.match.cosine import cosines
from dedup.match.methods import cosine_bands
from dedup.match.postings import postings_of
from dedup.match.prefilter import Query, screen, shelved
from dedup.model.documents import Document, Status
from dedup.model.features import StoredText
from dedup.model.findings import CROWD, Pair
from dedup.settings import Matching
from dedup.workers import Runner

_NEW = -1  # the text id of the document that is looked up


class Lookup:
    def __init__(self, index: Index, runner: Runner, scope: scans.Scope, settings: Matching) -> None:
        self.documents = scans.documents_of(index, scope)
        self._index, self._runner = index, runner
        self._method, self._share = cosine_bands(settings), settings.contains
        self._background = scans.background_of(index, scope)
        self._bodies = np.frombuffer(self._background.bodies, np.int64)
        self._shelves = shelved(texts.filters(index, self._bodies.tolist()))
        self._by_text: defaultdict[str, list[int]] = defaultdict(list)
        self._by_digest: defaultdict[str, list[int]] = defaultdict(list)
        self._by_body = {document.body: document for document in self.documents}
        for at, document in enumerate(self.documents):
            if document.digest:
                self._by_digest[document.digest].append(at)
            if document.status is Status.OK:
                self._by_text[document.text_hash].append(at)

    def pairs(self, new: Document, text: StoredText | str) -> Iterator[tuple[int, Pair]]:
        """Give the position of each document that matches, with a pair in which it is 0 and the new one is 1."""
        found = dict.fromkeys(self._by_digest[new.digest] + self._by_text[new.text_hash], TextMatch(0, 1, Evidence()))
        if isinstance(text, StoredText) and new.words >= self._method.min_words:
            for text_hash, match in self._near(text):
                found = dict.fromkeys(self._by_text[text_hash], match) | found
        for at, (a, b, evidence, _) in sorted(found.items()):
            if pair := matching_pair([self.documents[at], new], a, b, evidence, self._method):
                yield at, pair

    def _near(self, new: StoredText) -> Iterator[tuple[str, TextMatch]]:
        """Give the matches of the new text, each with the hash of the stored one."""
        similar, share = self._method.similar, self._share
        deriver = Deriver(self._index, self._runner, {_NEW: new.packed})
        alone = corpus_of([new.features.arrays], [new.features.terms.words])
        trimmed, vector = like_the_scan(alone, self._background, deriver.by_row([_NEW]))
        query = Query(alone.vocabulary[vector.indices], vector.data, alone.passages[~trimmed.is_boilerplate])
        own_fingerprints = np.frombuffer(self._background.own_fingerprints, np.int64)
        bodies = self._bodies[screen(self._shelves, query, own_fingerprints, similar, share)].tolist()

        held = [self._by_body[body] for body in bodies]
        arrays = chain([new.features.arrays], texts.features(self._index, bodies))
        corpus = corpus_of(arrays, [new.features.terms.words, *(document.words for document in held)])
        derive, hashes = deriver.by_row([_NEW, *bodies]), ["", *(document.text_hash for document in held)]
        trimmed, vectors = like_the_scan(corpus, self._background, derive)
        rows = np.arange(1, corpus.size)
        scored = Scored(rows * 0, rows, cosines(vectors, rows * 0, rows))
        scored = scored.where(scored.score >= similar)
        closest = scored.where(np.argsort(-scored.score, kind="stable")[: CROWD + 1])
        alike = explained(closest, np.zeros(closest.a.size, bool), hashes, derive)

        unlike = np.ones(corpus.size, bool)
        unlike[scored.b] = False
        shared = postings_of(corpus).of_rows(unlike)
        with_new = shared.of_fingerprints(shared.rows[shared.starts] == 0)
        for match in alike + contained(trimmed, with_new, [], share, derive, involving=[0]):
            yield hashes[match.a or match.b], match._replace(a=int(match.a == 0), b=int(match.b == 0))
