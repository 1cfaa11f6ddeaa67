"""Working out, once the rows are known, the differences that only a row needs."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dedup.findings.differences import DIFFERENCE, difference_job
from dedup.findings.editions import is_beside
from dedup.findings.own_parts import OWN_PARTS
from dedup.findings.pairs import DistinctTexts, in_cache_order
from dedup.findings.relations import Evidence, is_mutual, relation_of
from dedup.match.methods import Method
from dedup.match.scorer import Compute, Scorer
from dedup.model.differences import Difference
from dedup.model.documents import Document
from dedup.model.findings import Pair, ReviewRow
from dedup.model.relations import Relation
from dedup.model.roles import Role
from dedup.model.tasks import CachedTask, Job


def is_judged_by_differences(pair: Pair, documents: Sequence[Document], share: float) -> bool:
    """Tell whether a pair needs them before it has a row: a file beside its export, or two that contain each other."""
    return is_mutual(pair.overlap, share) or (not pair.difference and is_beside(documents[pair.a], documents[pair.b]))


class Explainer(NamedTuple):
    documents: Sequence[Document]
    texts: DistinctTexts
    scorer: Scorer
    method: Method
    compute: Compute

    def explain_rows(self, rows: Sequence[ReviewRow]) -> None:
        """Give each row its differences. Two records with prose of their own get only that, which is far less work."""
        records = (row.pair for row in rows if row.role is Role.RECORD)
        self._add(OWN_PARTS, (it for it in records if it.resemblance and it.resemblance.is_rewritten), Job)
        self.add_differences(row.pair for row in rows if row.group or not row.pair.overlap)

    def add_differences(self, pairs: Iterable[Pair]) -> None:
        self._add(DIFFERENCE, pairs, lambda rows: difference_job(rows, *(self.texts.samples[row] for row in rows)))

    def _add(self, task: CachedTask[Difference], pairs: Iterable[Pair], job: Callable[[tuple[int, int]], Job]) -> None:
        known = self._with_rows(it for it in pairs if it.difference is None and it.relation is not Relation.IDENTICAL)
        wanted = sorted({in_cache_order(a, b, self.texts.samples) for _, a, b in known})
        differences = dict(zip(wanted, self.compute(task, list(map(job, wanted))), strict=True))
        for pair, a, b in known:
            found = differences.get((a, b)) or differences.get((b, a))
            pair.difference = found and (found if (a, b) in differences else found.reversed())

    def add_scores(self, pairs: Iterable[Pair]) -> None:
        """Score the pairs that have no score yet. One that turns out to be in the bands gets that relation."""
        if not (unscored := self._with_rows(pair for pair in pairs if not pair.score)):
            return
        scores = self.scorer.scores(*np.array([rows for _, *rows in unscored], np.int64).T).tolist()
        for (pair, _, _), score in zip(unscored, scores, strict=True):
            pair.score, a, b = score, self.documents[pair.a], self.documents[pair.b]
            if not self.method.by_meaning:
                pair.relation = relation_of(a, b, Evidence(score, pair.difference), self.method) or pair.relation

    def _with_rows(self, pairs: Iterable[Pair]) -> list[tuple[Pair, int, int]]:
        """Pair each with the rows of its two texts. One with a file that has no text is left out."""
        hashes = [(it, self.documents[it.a].text_hash, self.documents[it.b].text_hash) for it in pairs]
        row_of = {sample.text_hash: row for row, sample in enumerate(self.texts.samples)} if hashes else {}
        return [(pair, row_of[a], row_of[b]) for pair, a, b in hashes if a in row_of and b in row_of]
