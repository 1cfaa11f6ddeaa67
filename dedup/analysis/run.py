"""From documents to findings: pairs, groups with their keepers, and what has changed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dedup.analysis.cache import ResultCache
from dedup.analysis.explaining import Explainer, is_judged_by_differences
from dedup.analysis.history import suspended_groups
from dedup.analysis.matches import all_matches, match_by_score
from dedup.analysis.passages import shared_passages
from dedup.analysis.weighing import weigh_corpus
from dedup.findings.arrangement import arrange
from dedup.findings.changes import with_changes_since
from dedup.findings.differences import DIFFERENCE, difference_job
from dedup.findings.keepers import KeeperOrder, Preferences, keeper_ranks
from dedup.findings.namesakes import namesakes
from dedup.findings.pairs import across_sources, distinct_texts, document_pairs, put_keeper_first
from dedup.findings.references import find_links
from dedup.findings.review_order import in_review_order
from dedup.findings.templates import mark_series
from dedup.index import Index
from dedup.index.texts import text_of, verify
from dedup.match.methods import Method
from dedup.model.arrays import Integers
from dedup.model.differences import Difference
from dedup.model.documents import Document, Status
from dedup.model.features import CorpusModel
from dedup.model.findings import Findings, Pair, Passage, Scan
from dedup.settings import MatchSettings
from dedup.workers import Runner


class MatchResult(NamedTuple):
    pairs: list[Pair]
    passages: list[Passage]
    corpus_model: CorpusModel
    explainer: Explainer
    boilerplate_documents: int


def mark_too_short(index: Index, documents: Sequence[Document], method: Method) -> None:
    """Give the status `too-short` to the documents that the method cannot score."""
    characters = method.min_characters
    for document in (it for it in documents if it.status is Status.OK):
        if document.words < method.min_words:
            least = f"{method.min_words} words"
        elif document.words < characters and len(text_of(index, document.text_id)) < characters:
            least = f"{characters} characters"
        else:
            continue
        document.status = Status.TOO_SHORT
        document.detail = f"Under {least} are too few to score. Exact copies of it are still found."
    verify(index, [it.text_id for it in documents if it.status is Status.TOO_SHORT and it.text_id])


def match_documents(
    index: Index,
    runner: Runner,
    documents: list[Document],
    settings: MatchSettings,
    method: Method,
    preferences: Preferences,
    may_quote: Callable[[str], bool],
) -> MatchResult:
    def best_first(positions: list[int]) -> list[int]:
        """Sort in keeper order, hidden documents last: a crowd with such a hub would vanish from the team's report."""
        order = KeeperOrder(documents, keeper_ranks(documents, positions, preferences))
        return sorted(positions, key=lambda at: (not preferences.is_hidden(documents[at]), order(at)), reverse=True)

    def best_rows_first(rows: Integers) -> Integers:
        row_of = {holder: row for row in rows.tolist() for holder in texts.holders[row]}
        return np.array(list(dict.fromkeys(row_of[holder] for holder in best_first(list(row_of)))))

    def is_quotable(at: int) -> bool:
        return may_quote(documents[at].name) and not preferences.is_hidden(documents[at])

    texts = distinct_texts(documents)
    compute = ResultCache(index, runner).by_row(texts.text_ids)
    weighted = weigh_corpus(index, texts, settings, method, compute, runner.parallel_map)
    by_score = match_by_score(weighted, texts, method, compute, best_rows_first)
    matches = all_matches(weighted, by_score, texts.samples, namesakes(documents, texts), settings, method, compute)
    common = settings.boilerplate_documents
    passages = shared_passages(
        weighted.corpus, weighted.postings, by_score.different, texts, compute, is_quotable, common
    )
    pairs = document_pairs(documents, texts, matches, method, by_score.hubs.tolist(), lambda some: best_first(some)[0])
    if settings.across:
        pairs = across_sources(documents, pairs)
        passages = [it for it in passages if len({documents[place.document].source for place in it.places}) > 1]
    explainer = Explainer(documents, texts, weighted.scorer, method, compute)
    explainer.add_differences([pair for pair in pairs if is_judged_by_differences(pair, documents, settings.contains)])
    return MatchResult(pairs, passages, weighted.corpus_model, explainer, common)


def group_matches(
    scan: Scan, documents: list[Document], matched: MatchResult, preferences: Preferences, earlier: Findings | None
) -> Findings:
    """Arrange the pairs into groups, explain those that have a row, and put each pair's keeper first."""
    ranks = keeper_ranks(documents, {at for pair in matched.pairs for at in (pair.a, pair.b)}, preferences)
    findings = Findings(scan, documents, matched.pairs, ranks, passages=matched.passages)
    findings.linked_from, findings.shortcuts_to = find_links(documents, scan, earlier)
    findings.suspended_groups = suspended_groups(earlier, documents)
    findings = arrange(findings, earlier)
    mark_series(findings, matched.boilerplate_documents)
    matched.explainer.explain_rows(findings.rows)
    matched.explainer.add_scores([*findings.pairs, *findings.indirect])
    findings.groups, findings.rows = in_review_order(documents, findings.groups, findings.rows)  # by the differences
    order, kept = KeeperOrder(documents, ranks), {row.other for row in findings.rows if row.group}
    keepers = {group.keeper for group in findings.groups}
    put_keeper_first(findings.pairs, lambda at: (at in keepers, at in kept, order(at)))
    return findings


def with_changes(
    index: Index,
    runner: Runner,
    findings: Findings,
    earlier: Findings,
    kept_both: Collection[frozenset[int]],
    changed: Mapping[str, int],
) -> Findings:
    """Add what has changed since the earlier findings. `changed` has each file's change time, in nanoseconds."""

    def differ(pairs: list[tuple[Document, Document]]) -> Sequence[Difference | None]:
        jobs = [difference_job((a.text_id, b.text_id), a, b) for a, b in pairs if a.text_id and b.text_id]
        found = iter(ResultCache(index, runner)(DIFFERENCE, jobs))
        return [next(found) if a.text_id and b.text_id else None for a, b in pairs]

    # A page of an export that the last scan read, and left out, has not been added by anyone.
    listed = {it.name for it in earlier.documents} if earlier.scan.sources == findings.scan.sources else None
    pages = (it for it in findings.documents if it.page and listed is not None and it.path not in listed)
    old_pages = {it.id for it in pages if 0 < changed.get(it.path, 0) < earlier.scan.started * 1e9}
    return with_changes_since(earlier, findings, kept_both, differ, old_pages)
