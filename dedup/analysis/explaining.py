"""Working out, once the rows are known, the differences that only a row needs."""

from collections.abc import Sequence

import numpy as np

from dedup.analysis.measuring import with_differences
from dedup.findings.editions import is_beside
from dedup.findings.pairs import DistinctTexts, TextMatch, in_cache_order
from dedup.findings.relations import Evidence, is_mutual, relation_of
from dedup.match.methods import Method
from dedup.match.scorer import Compute, Scorer
from dedup.model.documents import Document
from dedup.model.findings import Pair
from dedup.model.relations import Relation


def is_judged_by_differences(pair: Pair, documents: Sequence[Document], share: float) -> bool:
    """Tell whether a pair needs them before it has a row: a file beside its export, or two that contain each other."""
    return is_mutual(pair.overlap, share) or (not pair.difference and is_beside(documents[pair.a], documents[pair.b]))


def explain(
    documents: Sequence[Document],
    texts: DistinctTexts,
    scorer: Scorer,
    method: Method,
    compute: Compute,
    pairs: Sequence[Pair],
) -> None:
    """Give the pairs their differences, and a score to those that match only through others."""
    pairs = [pair for pair in pairs if pair.difference is None and pair.relation is not Relation.IDENTICAL]
    row_of = {sample.text_hash: row for row, sample in enumerate(texts.samples)} if pairs else {}
    ends = [(pair, row_of.get(documents[pair.a].text_hash), row_of.get(documents[pair.b].text_hash)) for pair in pairs]
    known = [(pair, a, b) for pair, a, b in ends if a is not None and b is not None]
    wanted = sorted({in_cache_order(a, b, texts.samples) for _, a, b in known})
    matches = with_differences([TextMatch(a, b, Evidence()) for a, b in wanted], texts.samples, compute)
    differences = {(a, b): evidence.difference for a, b, evidence in matches}
    for pair, a, b in known:
        found = differences.get((a, b)) or differences.get((b, a))
        pair.difference = found and (found if (a, b) in differences else found.reversed())

    if unscored := [(pair, a, b) for pair, a, b in known if not pair.score]:
        scores = scorer.scores(*np.array([rows for _, *rows in unscored], np.int64).T).tolist()
        for (pair, _, _), pair.score in zip(unscored, scores, strict=True):
            measured = Evidence(pair.score, pair.difference)
            in_bands = (
                None if method.by_meaning else relation_of(documents[pair.a], documents[pair.b], measured, method)
            )
            pair.relation = in_bands or pair.relation
