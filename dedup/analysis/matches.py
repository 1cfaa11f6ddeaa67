"""The comparison of all distinct texts: by score, then by containment, then as versions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from dedup.analysis.measuring import as_matches, with_differences, with_resemblances
from dedup.analysis.under_bands import candidates, find_contained, find_versions
from dedup.analysis.weighing import WeightedCorpus
from dedup.findings.pairs import DistinctTexts, TextMatch
from dedup.findings.relations import is_near_copy, is_same_form
from dedup.match import forms
from dedup.match.clusters import are_alike, components
from dedup.match.corpus import Scored
from dedup.match.cosine import cosines
from dedup.match.crowds import join_with_crowds
from dedup.match.methods import Method
from dedup.match.scorer import Compute, Scorer
from dedup.model.arrays import Flags, Integers
from dedup.model.documents import Document
from dedup.model.tasks import Job
from dedup.settings import MatchSettings


class ScoreMatches(NamedTuple):
    alike: list[TextMatch]  # with the members of crowds
    reworded: list[TextMatch]
    hubs: Integers
    different: Flags  # one text of each set of near-copies


def match_by_score(
    weighted: WeightedCorpus,
    texts: DistinctTexts,
    method: Method,
    compute: Compute,
    best_first: Callable[[Integers], Integers],
) -> ScoreMatches:
    copies = np.array([len(holders) for holders in texts.holders], np.int64)
    scored, abridged, hubs = join_with_crowds(
        weighted.scorer, weighted.clusters, partial(are_alike, weighted.corpus), copies, method.similar, best_first
    )
    alike = _explained_in_bands(as_matches(scored, texts.samples, abridged), texts.samples, method, compute)
    alike += _copies_among_forms(weighted.scorer, alike, hubs, texts.samples, method, compute)
    reworded: list[TextMatch] = []
    if method.by_meaning:
        alike, reworded, scored = _split_by_wording(alike, weighted)
    different = np.zeros(hubs.size, bool)
    different[np.unique(components(hubs.size, scored.a, scored.b), return_index=True)[1]] = True
    return ScoreMatches(alike, reworded, hubs, different)


def all_matches(
    weighted: WeightedCorpus,
    by_score: ScoreMatches,
    samples: Sequence[Document],
    namesakes: Iterable[tuple[int, int]],
    settings: MatchSettings,
    method: Method,
    compute: Compute,
) -> list[TextMatch]:
    """Add the matches under the bands to those by score. Of a crowd, only the hub and namesakes are looked for."""
    corpus, ignored, share = weighted.corpus, settings.ignore_text, settings.contains
    leads = by_score.hubs == np.arange(by_score.hubs.size)
    postings = weighted.postings if leads.all() else weighted.postings.of_rows(leads)
    containers, near = candidates(corpus, postings, ((it.a, it.b) for it in by_score.alike), share)
    inside = find_contained(containers, ignored, share, compute)
    # A chapter that stands word for word in a manual is contained in it, and not reworded.
    taken = {frozenset((match.a, match.b)) for match in inside}
    matches = by_score.alike + inside + [it for it in by_score.reworded if frozenset((it.a, it.b)) not in taken]
    taken = {frozenset((match.a, match.b)) for match in matches}
    versions = find_versions(corpus, [*near, *namesakes], taken, samples, weighted.scorer.scores, ignored, compute)
    matches += _explained_in_bands(versions, samples, method, compute)
    return with_resemblances(matches, samples, ignored, compute)


def _explained_in_bands(
    matches: Sequence[TextMatch], samples: Sequence[Document], method: Method, compute: Compute
) -> list[TextMatch]:
    """Give the matches in the bands their differences. The others get theirs later, if they have a row."""
    under = [match for match in matches if match.evidence.score < method.similar]
    return with_differences([it for it in matches if it.evidence.score >= method.similar], samples, compute) + under


def _split_by_wording(
    matches: Sequence[TextMatch], weighted: WeightedCorpus
) -> tuple[list[TextMatch], list[TextMatch], Scored]:
    """Split matches by meaning into near-copies and the rest, and return the near-copies' rows too."""
    a, b = np.array([(match.a, match.b) for match in matches], np.int64).reshape(-1, 2).T
    scores, words = cosines(weighted.vectors, a, b), weighted.corpus.words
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
    """Pair the real copies in a crowd of forms, such as a resent invoice. No score tells them from the other forms."""
    spokes = (match for match in alike if is_same_form(match.evidence.difference) and match.evidence.crowd)
    rows = sorted({row for match in spokes for row in (match.a, match.b) if hubs[row] != row})
    bands = compute(forms.FIGURES, [Job((row,)) for row in rows])
    pairs = forms.with_like_figures((row, int(hubs[row]), own or []) for row, own in zip(rows, bands, strict=True))
    known = {frozenset((match.a, match.b)) for match in alike} if pairs else set()
    a, b = np.array([pair for pair in pairs if frozenset(pair) not in known], np.int64).reshape(-1, 2).T
    scored = Scored(a, b, scorer.scores(a, b) if a.size else np.empty(0)).at_least(method.similar)
    found = with_differences(as_matches(scored, samples), samples, compute)
    return [match for match in found if not is_same_form(match.evidence.difference)]
