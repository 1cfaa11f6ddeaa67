"""The comparison of all distinct texts: by score, then by containment."""

from collections.abc import Callable, Collection, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.analysis.vectors import TrimmedCorpus, scorer_for, trim
from dedup.findings.differences import DIFFERENCE, difference_job
from dedup.findings.pairs import DistinctTexts, TextMatch
from dedup.findings.relations import Evidence, is_near_copy, is_same_form
from dedup.index import Index
from dedup.index.texts import features
from dedup.match import containment, forms
from dedup.match.boilerplate import find_boilerplate, fingerprints_of_ignored
from dedup.match.corpus import Scored, corpus_of
from dedup.match.cosine import cosines
from dedup.match.crowds import join_with_crowds
from dedup.match.kinship import Kinship, components, kinship_of
from dedup.match.methods import Method
from dedup.match.postings import Postings, postings_of
from dedup.match.scorer import Compute, ParallelMap, Scorer
from dedup.match.weights import Weights, fit_weights, unit_vectors
from dedup.model.arrays import Flags, Integers
from dedup.model.documents import Document
from dedup.model.features import CorpusModel
from dedup.model.tasks import Job
from dedup.settings import MatchSettings
from dedup.text.overlap import OVERLAP
from dedup.text.sets import among, distinct


class WeightedCorpus(NamedTuple):
    trimmed: TrimmedCorpus
    kinship: Kinship
    postings: Postings
    weights: Weights
    corpus_model: CorpusModel

    def vectors(self) -> csr_matrix:
        """Build the TF-IDF vectors. They are not kept: only the join needs them, and a million take a gigabyte."""
        return unit_vectors(self.trimmed.corpus.counts, self.weights.idf)


class ScoreMatches(NamedTuple):
    alike: list[TextMatch]
    reworded: list[TextMatch]
    hubs: Integers
    different: Flags  # one text of each set of near-copies


def weigh_corpus(index: Index, texts: DistinctTexts, settings: MatchSettings, compute: Compute) -> WeightedCorpus:
    """Work out what depends on the corpus as a whole: near-copies, boilerplate and the terms' weights."""
    corpus = corpus_of(features(index, texts.text_ids), texts.words)
    kinship, postings = kinship_of(corpus), postings_of(corpus)
    found = find_boilerplate(postings, kinship, settings.boilerplate_documents)
    boilerplate = distinct(np.concatenate([found, fingerprints_of_ignored(settings.ignore_text)]))
    trimmed = trim(corpus, boilerplate, settings.ignore_text, settings.stopwords, compute)
    weights = fit_weights(corpus, kinship.families)
    corpus_model = CorpusModel(
        terms=weights.terms.tobytes(),
        idf=weights.idf.tobytes(),
        boilerplate=boilerplate.tobytes(),
        text_ids=np.array(texts.text_ids, np.int64).tobytes(),
        own_fingerprints=trimmed.own_fingerprints.astype(np.int64).tobytes(),
        ignored=settings.ignore_text,
        stopwords=settings.stopwords,
    )
    return WeightedCorpus(trimmed, kinship, postings, weights, corpus_model)


def match_by_score(
    weighted: WeightedCorpus,
    texts: DistinctTexts,
    settings: MatchSettings,
    method: Method,
    compute: Compute,
    parallel_map: ParallelMap,
    best_first: Callable[[Integers], Integers],
) -> ScoreMatches:
    vectors = weighted.vectors()
    scorer = scorer_for(weighted.trimmed, vectors, settings, method, compute, parallel_map)
    copies = np.array([len(holders) for holders in texts.holders], np.int64)
    scored, abridged, hubs = join_with_crowds(scorer, weighted.kinship.clans, copies, method.similar, best_first)
    alike = with_differences(scored, abridged, texts.samples, compute)
    alike += _copies_among_forms(scorer, alike, hubs, texts.samples, method, compute)
    reworded: list[TextMatch] = []
    if method.by_meaning:
        alike, reworded, scored = _split_by_wording(alike, vectors, weighted.trimmed.corpus.words)
    different = np.zeros(hubs.size, bool)
    different[np.unique(components(hubs.size, scored.a, scored.b), return_index=True)[1]] = True
    return ScoreMatches(alike, reworded, hubs, different)


def with_containment(
    weighted: WeightedCorpus, by_score: ScoreMatches, share: float, compute: Compute
) -> list[TextMatch]:
    """Return all matches: those by score, and texts inside others. Of a crowd, only the hub is looked for."""
    leads = by_score.hubs == np.arange(by_score.hubs.size)
    postings = weighted.postings if leads.all() else weighted.postings.of_rows(leads)
    inside = find_contained(weighted.trimmed, postings, by_score.alike, share, compute)
    # A chapter that stands word for word in a manual is contained in it, and not reworded.
    taken = {frozenset((match.a, match.b)) for match in inside}
    return by_score.alike + inside + [it for it in by_score.reworded if frozenset((it.a, it.b)) not in taken]


def _split_by_wording(
    matches: Sequence[TextMatch], vectors: csr_matrix, words: Integers
) -> tuple[list[TextMatch], list[TextMatch], Scored]:
    """Split matches by meaning into near-copies and the rest, and return the near-copies' rows too."""
    a, b = np.array([(match.a, match.b) for match in matches], np.int64).reshape(-1, 2).T
    scores = cosines(vectors, a, b)
    is_copy = np.fromiter(map(is_near_copy, scores.tolist(), np.minimum(words[a], words[b]).tolist()), bool)
    measured = [
        match._replace(evidence=match.evidence._replace(wording=score))
        for match, score in zip(matches, scores.tolist(), strict=True)
    ]
    return list(compress(measured, is_copy)), list(compress(measured, ~is_copy)), Scored(a, b, scores).where(is_copy)


def _copies_among_forms(
    scorer: Scorer,
    alike: Sequence[TextMatch],
    hubs: Integers,
    samples: Sequence[Document],
    method: Method,
    compute: Compute,
) -> list[TextMatch]:
    """Pair the real copies in a crowd of forms, such as a resent invoice, since forms make no group with their hub."""
    spokes = (match for match in alike if is_same_form(match.evidence.difference) and hubs[match.a] == hubs[match.b])
    rows = sorted({match.b if hubs[match.a] == match.a else match.a for match in spokes})
    bands = compute(forms.FIGURES, [Job((row,)) for row in rows])
    pairs = forms.with_like_figures((row, int(hubs[row]), own or []) for row, own in zip(rows, bands, strict=True))
    a, b = np.array(pairs, np.int64).reshape(-1, 2).T
    scored = Scored(a, b, scorer.scores(a, b) if pairs else np.empty(0)).at_least(method.similar)
    found = with_differences(scored, np.zeros(scored.a.size, bool), samples, compute)
    return [match for match in found if not is_same_form(match.evidence.difference)]


def with_differences(scored: Scored, abridged: Flags, samples: Sequence[Document], compute: Compute) -> list[TextMatch]:
    # In the order of their hashes, so that a pair's cached difference is found whatever its files are called.
    rows = zip(scored.a.tolist(), scored.b.tolist(), strict=True)
    pairs = [(a, b) if samples[a].text_hash < samples[b].text_hash else (b, a) for a, b in rows]
    differences = compute(DIFFERENCE, [difference_job((a, b), samples[a], samples[b]) for a, b in pairs])
    matches = zip(pairs, scored.score.tolist(), differences, abridged.tolist(), strict=True)
    return [TextMatch(a, b, Evidence(score, difference), crowd) for (a, b), score, difference, crowd in matches]


def find_contained(
    trimmed: TrimmedCorpus,
    postings: Postings,
    alike: Sequence[TextMatch],
    share: float,
    compute: Compute,
    involving: Collection[int] | None = None,
) -> list[TextMatch]:
    """Find the pairs of texts, other than those already alike, of which one contains the other."""
    own = postings.of_fingerprints(~among(postings.fingerprints, trimmed.boilerplate))
    found = containment.candidates(trimmed.corpus, own, trimmed.is_boilerplate, share)
    matched = {frozenset((match.a, match.b)) for match in alike}
    pairs = [
        (a, b)
        for a, b in sorted(zip(found.a.tolist(), found.b.tolist(), strict=True))
        if frozenset((a, b)) not in matched and (involving is None or a in involving or b in involving)
    ]
    jobs = [Job((a, b), (trimmed.boilerplate_of(b), trimmed.ignored)) for a, b in pairs]
    best: dict[frozenset[int], TextMatch] = {}
    for (a, b), overlap in zip(pairs, compute(OVERLAP, jobs), strict=True):
        if overlap and overlap.share_of_b >= share and overlap.words >= containment.MIN_CONTAINED_WORDS:
            other_way = best.get(frozenset((a, b)))
            if other_way is None or overlap.share_of_b > other_way.evidence.score:
                best[frozenset((a, b))] = TextMatch(a, b, Evidence(overlap.share_of_b, overlap=overlap))
    # Where each contains most of the other, as two short letters do, also report how they differ.
    mutual = {key: it for key, it in best.items() if it.evidence.overlap and it.evidence.overlap.share_of_a >= share}
    differences = compute(DIFFERENCE, [Job((it.a, it.b)) for it in mutual.values()])
    for (key, match), difference in zip(mutual.items(), differences, strict=True):
        best[key] = match._replace(evidence=match.evidence._replace(difference=difference))
    return list(best.values())
