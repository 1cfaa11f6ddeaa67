"""Choosing bands by sampling: drawing pairs from the last scan, and weighing the answers."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from dedup.analysis.cache import ResultCache
from dedup.analysis.weighing import weigh_corpus
from dedup.errors import UsageError
from dedup.files import printable
from dedup.findings.differences import DIFFERENCE, difference_job
from dedup.findings.pairs import DistinctTexts, distinct_texts
from dedup.index import Index, open_index
from dedup.index.scopes import last_findings
from dedup.index.texts import TextGoneError, filters
from dedup.match.corpus import Scored, joined
from dedup.match.methods import METHODS, Method, check_method, chosen_method, method_of
from dedup.model.arrays import Integers
from dedup.model.documents import Document
from dedup.model.findings import Findings, Pair
from dedup.model.relations import Relation
from dedup.protection import checked_policy
from dedup.report.calibration import RANGE_WIDTH, CalibrationSample, ScoreRange, range_of, write_calibration
from dedup.report.folders import prepare_out
from dedup.report.view import View
from dedup.review.calibration import Answers, Bands, read_answers
from dedup.review.known_workbooks import dated_path
from dedup.review.workbook_reader import UnreadableWorkbookError
from dedup.settings import MatchSettings, Settings
from dedup.workers import Runner
from dedup.workers.runners import runner_for

PROBES = 1_000  # texts whose matches under the bands are looked for
_PER_CLUSTER = 10  # of many variations on one text, a few stand for all
_UNDER_THE_BANDS = 0.10  # the sample reaches at least this far below them
_STEM = "calibration"


class Answered(NamedTuple):
    answers: Answers
    method: Method  # with the bands that the pairs were drawn under


def write_sample(settings: Settings, size: int) -> tuple[Path, CalibrationSample]:
    """Write a calibration workbook, never over an earlier one, in which someone may be answering."""
    with open_index(Path(settings.state)) as index, runner_for(settings) as runner:
        findings = last_findings(index, settings)
        hides = checked_policy(index, settings, findings).outsider.hides(findings.web)
        sample = _sample(index, runner, findings, size, hides)
    out = prepare_out(settings)
    path = out / f"{_STEM}.xlsx"
    path = dated_path(out, _STEM) if path.exists() else path
    write_calibration(path, sample, View.of(settings))
    return path, sample


def read_sample(path: Path, settings: Settings) -> Answered:
    try:
        answers = read_answers(path.read_bytes())
    except UnreadableWorkbookError as error:
        remedy = "Name the workbook that `dedup calibrate` wrote, saved as XLSX."
        raise UsageError(f"{printable(str(path))} cannot be read: {error}. {remedy}") from None
    names = {method.scale.casefold(): name for name, method in METHODS.items()}
    name = names.get(answers.scale.casefold(), settings.match.method)
    method = chosen_method(settings.match) if name == settings.match.method else METHODS[name]
    bands = answers.bands or Bands(method.similar, method.duplicate)
    return Answered(answers, method._replace(similar=bands.similar, duplicate=bands.duplicate))


def _sample(
    index: Index, runner: Runner, findings: Findings, size: int, hides: Callable[[Document], bool]
) -> CalibrationSample:
    """Draw pairs from each range of scores. The team answers them, so restricted documents are left out."""
    method, documents, rng = method_of(findings.scan), findings.documents, random.Random(0)
    lowest = max(range_of(max(min(method.floor, method.similar - _UNDER_THE_BANDS), 0)), RANGE_WIDTH)
    lower, share = _pairs_below_bands(index, runner, findings, method, lowest / 100)
    candidates: defaultdict[int, list[Pair]] = defaultdict(list)
    counts: defaultdict[int, float] = defaultdict(float)
    for pairs, stands_for in ((_scored_pairs(findings), 1), (lower, 1 / share)):
        for pair in (it for it in pairs if not (hides(documents[it.a]) or hides(documents[it.b]))):
            candidates[range_of(pair.score)].append(pair)
            counts[range_of(pair.score)] += stands_for
    if not candidates:
        raise UsageError(
            f"The last scan has no two different texts that score {lowest}% or more, so there is nothing to calibrate. "
            "Scan more documents first."
        )
    quotas = _quotas({start: len(pairs) for start, pairs in candidates.items()}, size)
    ranges = [
        ScoreRange(start, round(counts[start]), _draw(candidates[start], quotas.get(start, 0), documents, rng))
        for start in range(min(lowest, *candidates), 100, RANGE_WIDTH)
    ]
    drawn = [pair for scores in ranges for pair in scores.drawn]
    sides = [(documents[pair.a], documents[pair.b]) for pair in drawn]
    jobs = [difference_job((a.text_id, b.text_id), a, b) for a, b in sides]
    for pair, found in zip(drawn, ResultCache(index, runner)(DIFFERENCE, jobs), strict=True):
        pair.difference = found
    return CalibrationSample(findings.scan, documents, ranges, rng.sample(drawn, len(drawn)), estimated=share < 1)


def _scored_pairs(findings: Findings) -> list[Pair]:
    """Return the scan's pairs that have a score, once for each two different texts."""
    by_texts = {
        frozenset(findings.documents[at].text_key for at in (pair.a, pair.b)): pair
        for pair in findings.pairs
        if pair.relation not in (Relation.IDENTICAL, Relation.CONTAINS) and pair.score >= findings.scan.similar
    }
    return [pair for texts, pair in by_texts.items() if len(texts) == 2]


def _pairs_below_bands(
    index: Index, runner: Runner, findings: Findings, method: Method, floor: float
) -> tuple[list[Pair], float]:
    """Find pairs below the bands, scored as the scan would have. Return them, and their share of all such pairs."""
    texts = distinct_texts(findings.documents)
    settings = msgspec.convert(findings.scan.settings["match"], MatchSettings)
    if sum(1 for _ in filters(index, texts.text_ids)) < len(texts.text_ids):
        raise TextGoneError
    check_method(method, settings)
    compute = ResultCache(index, runner).by_row(texts.text_ids)
    weighted = weigh_corpus(index, texts, settings, method, compute, runner.parallel_map)
    scorer, rows = weighted.scorer, _few_of_each(weighted.clusters)
    probes, rest = rows[:PROBES], rows[PROBES:]
    found = scorer.pairs(probes, None, floor)
    if rest.size:
        found = joined([found, scorer.pairs(probes, rest, floor)])
    pairs = _as_pairs(found.where(found.score < method.similar), texts, findings.documents, settings.across)
    return list(pairs), 1 - (rest.size / max(rows.size, 1)) ** 2


def _few_of_each(clusters: Integers) -> Integers:
    """Pick a few rows of each cluster, and return them in random order."""
    rows = np.random.default_rng(0).permutation(clusters.size)
    by_cluster = np.argsort(clusters[rows], kind="stable")
    ordered = clusters[rows][by_cluster]
    return rows[np.sort(by_cluster[np.arange(rows.size) - np.searchsorted(ordered, ordered) < _PER_CLUSTER])]


def _as_pairs(scored: Scored, texts: DistinctTexts, documents: Sequence[Document], across: bool) -> Iterator[Pair]:
    for a, b, score in zip(scored.a.tolist(), scored.b.tolist(), scored.score.tolist(), strict=True):
        if not across or len({documents[at].source for at in texts.holders[a] + texts.holders[b]}) > 1:
            yield Pair(texts.holders[a][0], texts.holders[b][0], Relation.SIMILAR, score)


def _quotas(available: dict[int, int], size: int) -> dict[int, int]:
    """Split the sample equally among the ranges. What a thin range cannot fill goes to the others."""
    quotas: dict[int, int] = {}
    for start in sorted(available, key=available.__getitem__):
        quotas[start] = min(available[start], (size - sum(quotas.values())) // (len(available) - len(quotas)))
    return quotas


def _draw(pairs: list[Pair], count: int, documents: Sequence[Document], rng: random.Random) -> list[Pair]:
    """Draw pairs at random. Texts not yet drawn come first, so that one form letter does not fill a range."""
    seen: set[str] = set()
    fresh: list[Pair] = []
    repeating: list[Pair] = []
    for pair in rng.sample(pairs, len(pairs)):
        texts = {documents[pair.a].text_key, documents[pair.b].text_key}
        (repeating if texts & seen else fresh).append(pair)
        seen |= texts
    return (fresh + repeating)[:count]
