"""Does the corpus already hold a document? Reads the index only, so it works while a scan runs."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dedup.analysis.cache import Deriver
from dedup.analysis.matches import contained, explained
from dedup.analysis.vectors import like_the_scan
from dedup.files import printable
from dedup.findings.arrangement import with_chosen_keepers
from dedup.findings.descriptions import describe, shown_score
from dedup.findings.groups import closeness
from dedup.findings.pairs import TextMatch
from dedup.index import Index, identities, open_index, scans, texts
from dedup.index.scopes import last_scan
from dedup.ingest.unstored import Sample, read_samples
from dedup.match.corpus import Scored, corpus_of
from dedup.match.cosine import cosines
from dedup.match.methods import cosine_bands
from dedup.match.postings import postings_of
from dedup.match.prefilter import Query, screen, shelved
from dedup.model.documents import Document, Status
from dedup.model.features import MIN_WORDS, StoredText
from dedup.model.findings import CROWD, Findings, Pair, Relation
from dedup.protection import checked_policy
from dedup.review.audit_trail import read_ledger
from dedup.settings import Settings
from dedup.visibility import Policy
from dedup.workers import Runner
from dedup.workers.runners import runner_for

_NEW = -1  # the body number of the text being checked


class Match(NamedTuple):
    document: str
    relation: Relation
    similarity: float
    keeper: str  # of the match's group; the match itself where it is in none
    differences: str  # of the checked document from the match


class Checked(NamedTuple):
    document: Document
    matches: list[Match]  # the closest first, CROWD at most

    def as_dict(self) -> dict[str, object]:
        name, status, detail = printable(self.document.name), self.document.status, self.document.detail
        return {"document": name, "status": status, "detail": detail, "matches": [it._asdict() for it in self.matches]}


def check(names: Sequence[str], settings: Settings, include_restricted: bool = False) -> list[Checked]:
    """Against the last scan of every set of sources in the index. The answer is often passed on to an author."""
    with open_index(Path(settings.state)) as index, runner_for(settings) as runner, index.transaction(writing=False):
        last_scan(index, settings)
        samples = sorted(read_samples(names, settings, runner), key=lambda sample: sample.document.name)
        found: list[dict[str, tuple[Pair, Match]]] = [{} for _ in samples]
        every = scans.every(index)
        policy = cache(lambda: Policy(settings, *filter(None, (scans.scan_of(index, it.scope) for it in every))))
        for stored in every:
            holdings = _Holdings(index, runner, stored.scope, settings, None if include_restricted else policy)
            for sample, own in zip(samples, found, strict=True):
                for pair, match in holdings.matches(sample):
                    own.setdefault(match.document, (pair, match))
    ranked = (sorted(own.values(), key=lambda both: closeness(both[0]), reverse=True) for own in found)
    return [Checked(it.document, [match for _, match in own[:CROWD]]) for it, own in zip(samples, ranked, strict=True)]


class _Holdings:
    """One scan's documents, ready to be screened."""

    def __init__(
        self, index: Index, runner: Runner, scope: scans.Scope, settings: Settings, policy: Callable[[], Policy] | None
    ) -> None:
        self._index, self._runner, self._scope, self._settings = index, runner, scope, settings.match
        self._documents = scans.documents_of(index, scope)
        self._background = scans.background_of(index, scope)
        self._bodies = np.frombuffer(self._background.bodies, np.int64)
        self._shelves = shelved(texts.filters(index, self._bodies.tolist()))
        self._by_text: defaultdict[str, list[int]] = defaultdict(list)
        self._by_digest: defaultdict[str, list[int]] = defaultdict(list)
        self._by_body = {document.body: document for document in self._documents}
        for at, document in enumerate(self._documents):
            self._by_digest[document.digest].append(at)
            if document.status is Status.OK:
                self._by_text[document.text_hash].append(at)
        self._all_settings, self._policy = settings, policy

    def matches(self, sample: Sample) -> Iterator[tuple[Pair, Match]]:
        new = sample.document
        identical = self._by_digest[new.digest] if new.digest and new.size else []
        pairs = dict.fromkeys(identical, Pair(0, 1, Relation.IDENTICAL, 1.0))
        if isinstance(sample.stored, StoredText) and new.words >= MIN_WORDS:
            pairs |= dict.fromkeys(self._by_text[new.text_hash], Pair(0, 1, Relation.IDENTICAL, 1.0))
            for text_hash, pair in self._near(sample.stored):
                pairs = dict.fromkeys(self._by_text[text_hash], pair) | pairs
        for at, pair in sorted(pairs.items()):
            held = self._documents[at]
            now = identities.get(self._index, held.id)  # a later scan, of other sources too, may know better
            if (
                now
                and not now.gone
                and (now.name, now.digest) == (held.name, held.digest)
                and not _same_file(held, new)
                and not self._hides(held)
            ):
                keeper = self._documents[self._keepers.get(at, at)]
                names = printable(held.name), printable((held if self._hides(keeper) else keeper).name)
                score = shown_score(pair.score, pair.relation)
                yield pair, Match(names[0], pair.relation, score, names[1], describe(pair, [held, new], 1))

    def _near(self, new: StoredText) -> Iterator[tuple[str, Pair]]:
        """Pairs of a stored text, as 0, and the new one, as 1."""
        method, share = cosine_bands(self._settings), self._settings.contains
        deriver = Deriver(self._index, self._runner, {_NEW: new.packed})
        alone = corpus_of([new.features.arrays], [new.features.terms.words])
        trimmed, vector = like_the_scan(alone, self._background, deriver.by_row([_NEW]))
        query = Query(alone.vocabulary[vector.indices], vector.data, alone.passages[~trimmed.is_boilerplate])
        own_fingerprints = np.frombuffer(self._background.own_fingerprints, np.int64)
        bodies = self._bodies[screen(self._shelves, query, own_fingerprints, method.similar, share)].tolist()

        held = [self._by_body[body] for body in bodies]
        arrays = chain([new.features.arrays], texts.features(self._index, bodies))
        corpus = corpus_of(arrays, [new.features.terms.words, *(document.words for document in held)])
        derive, hashes = deriver.by_row([_NEW, *bodies]), ["", *(document.text_hash for document in held)]
        trimmed, vectors = like_the_scan(corpus, self._background, derive)
        rows = np.arange(1, corpus.size)
        scored = Scored(rows * 0, rows, cosines(vectors, rows * 0, rows))
        scored = scored.where(scored.score >= method.similar)
        closest = scored.where(np.argsort(-scored.score, kind="stable")[: CROWD + 1])
        alike = explained(closest, np.zeros(closest.a.size, bool), hashes, method, derive)
        unlike = np.ones(corpus.size, bool)
        unlike[scored.b] = False
        shared = postings_of(corpus).of_rows(unlike)
        with_new = shared.of_fingerprints(shared.rows[shared.starts] == 0)
        for match in alike + contained(trimmed, with_new, [], share, derive, involving=[0]):
            yield hashes[match.a or match.b], _as_pair(match)

    @cached_property
    def _findings(self) -> Findings:
        findings = scans.findings_of(self._index, self._scope, self._documents)
        assert findings
        return findings

    @cached_property
    def _keepers(self) -> dict[int, int]:
        groups = with_chosen_keepers(self._findings, read_ledger(self._index).pinned(self._documents)).groups
        return {member: group.keeper for group in groups for member in group.members}

    @cached_property
    def _hides(self) -> Callable[[Document], bool]:
        if self._policy is None:
            return lambda _: False
        checked_policy(self._index, self._all_settings, self._findings)
        return self._policy().outsider.hides(self._findings.web)


def _as_pair(match: TextMatch) -> Pair:
    return Pair(int(match.a == 0), int(match.b == 0), match.relation, match.score, match.difference, match.overlap)


def _same_file(held: Document, new: Document) -> bool:
    """A document that is in the corpus already is no duplicate of itself."""
    return held.member == new.member and os.path.realpath(held.path) == os.path.realpath(new.path)
