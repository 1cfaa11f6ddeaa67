"""Measuring matches: how their texts line up, and what differs."""

from collections.abc import Sequence

from dedup.findings.differences import DIFFERENCE, difference_job
from dedup.findings.pairs import TextMatch, in_cache_order
from dedup.findings.relations import Evidence, is_same_form
from dedup.findings.resemblance import RESEMBLANCE
from dedup.match.corpus import Scored
from dedup.match.scorer import Compute
from dedup.match.versions import LONGEST
from dedup.model.arrays import Flags
from dedup.model.documents import Document
from dedup.model.tasks import Job


def as_matches(scored: Scored, samples: Sequence[Document], abridged: Flags | None = None) -> list[TextMatch]:
    crowds = [False] * scored.a.size if abridged is None else abridged.tolist()
    rows = zip(scored.a.tolist(), scored.b.tolist(), scored.score.tolist(), crowds, strict=True)
    return [TextMatch(*in_cache_order(a, b, samples), Evidence(score, crowd=crowd)) for a, b, score, crowd in rows]


def with_differences(matches: Sequence[TextMatch], samples: Sequence[Document], compute: Compute) -> list[TextMatch]:
    found = compute(DIFFERENCE, [difference_job((a, b), samples[a], samples[b]) for a, b, _ in matches])
    return [
        TextMatch(a, b, evidence._replace(difference=difference))
        for (a, b, evidence), difference in zip(matches, found, strict=True)
    ]


def with_resemblances(
    matches: Sequence[TextMatch], samples: Sequence[Document], ignored: Sequence[str], compute: Compute
) -> list[TextMatch]:
    """Align the matches that can be versions of each other: not tables of other figures, nor a page in a manual."""

    def is_wanted(match: TextMatch) -> bool:
        shorter, longer = sorted((samples[match.a].words, samples[match.b].words))
        evidence = match.evidence
        are_tables = is_same_form(evidence.difference) and samples[match.a].format == samples[match.b].format
        return not (evidence.resemblance or are_tables) and longer <= LONGEST * shorter

    wanted = [(match.a, match.b) for match in matches if is_wanted(match)]
    found = dict(zip(wanted, compute(RESEMBLANCE, [Job(pair, (ignored,)) for pair in wanted]), strict=True))
    return [
        TextMatch(a, b, evidence._replace(resemblance=found.get((a, b), evidence.resemblance)))
        for a, b, evidence in matches
    ]
