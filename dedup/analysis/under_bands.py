"""Matches that no score finds: a text inside another, and versions with half their words or more in common."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from dedup.findings.pairs import TextMatch, in_cache_order
from dedup.findings.relations import Evidence
from dedup.findings.resemblance import RESEMBLANCE
from dedup.match import containment, versions
from dedup.match.corpus import Corpus, Scored, joined
from dedup.match.postings import Postings
from dedup.match.scorer import Compute
from dedup.match.shared_runs import sharing_fingerprints
from dedup.model.arrays import Floats, Integers
from dedup.model.documents import Document
from dedup.model.findings import VERSION_SHARE
from dedup.model.tasks import Job
from dedup.text.overlap import OVERLAP
from dedup.text.sets import among

Rows = tuple[int, int]


def candidates(corpus: Corpus, postings: Postings, matched: Iterable[Rows], share: float) -> tuple[list[Rows], ...]:
    """List the pairs, apart from those matched already, in which a may contain b, and those that may be versions."""
    known = np.sort(np.array([code for a, b in matched for code in (a << 32 | b, b << 32 | a)], np.int64))
    sizes = np.diff(corpus.passage_starts)
    needed = np.minimum(versions.least_shared(sizes), containment.least_shared(sizes, share))
    containers, near = [], []
    for sharing in sharing_fingerprints(postings, needed):
        new = sharing.where(~among(sharing.a << 32 | sharing.b, known))
        containers.append(containment.likely_containers(corpus, new, share))
        near.append(versions.nearest(corpus, new))
    return _as_rows(joined(containers)), _as_rows(joined(near))


def find_contained(pairs: Sequence[Rows], ignored: Sequence[str], share: float, compute: Compute) -> list[TextMatch]:
    """Measure the candidates, and keep those in which a contains b. Of two directions, the fuller one counts."""
    best: dict[frozenset[int], TextMatch] = {}
    for (a, b), overlap in zip(pairs, compute(OVERLAP, [Job(pair, (ignored,)) for pair in pairs]), strict=True):
        if overlap and overlap.share_of_b >= share and overlap.words >= containment.MIN_CONTAINED_WORDS:
            other_way = best.get(frozenset((a, b)))
            if other_way is None or overlap.share_of_b > other_way.evidence.score:
                best[frozenset((a, b))] = TextMatch(a, b, Evidence(overlap.share_of_b, overlap=overlap))
    return list(best.values())


def find_versions(
    corpus: Corpus,
    pairs: Iterable[Rows],
    matched: Collection[frozenset[int]],
    samples: Sequence[Document],
    scores: Callable[[Integers, Integers], Floats],
    ignored: Sequence[str],
    compute: Compute,
) -> list[TextMatch]:
    """Align the candidates that share enough terms, and keep those with half their words the same and in order."""
    new = sorted({in_cache_order(a, b, samples) for a, b in pairs if frozenset((a, b)) not in matched})
    a, b = np.array(new, np.int64).reshape(-1, 2).T
    likely = versions.share_enough_terms(corpus, a, b)
    a, b = a[likely], b[likely]
    rows = list(zip(a.tolist(), b.tolist(), strict=True))
    measured = compute(RESEMBLANCE, [Job(pair, (ignored, VERSION_SHARE)) for pair in rows])
    return [
        TextMatch(*pair, Evidence(score, resemblance=resemblance))
        for pair, score, resemblance in zip(rows, scores(a, b).tolist() if rows else [], measured, strict=True)
        if resemblance and resemblance.share >= VERSION_SHARE
    ]


def _as_rows(pairs: Scored) -> list[Rows]:
    return sorted(zip(pairs.a.tolist(), pairs.b.tolist(), strict=True))
