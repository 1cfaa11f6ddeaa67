"""A group's editions in their order: which one each was replaced by, and which ones stand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dedup.findings.dating import Dates
from dedup.findings.keepers import KeeperOrder
from dedup.findings.linking import Partition
from dedup.findings.name_signs import signs_of
from dedup.findings.series import Link, with_series
from dedup.findings.verdicts import Outcome, Verdict, verdict_on
from dedup.model.documents import Document
from dedup.model.findings import Pair


class OwnVerdict(NamedTuple):
    """A verdict as one of its two editions sees it."""

    other: int
    verdict: Verdict
    is_first: bool
    has_own_text: bool  # which the other lacks

    @property
    def is_earlier(self) -> bool | None:
        """Tell what the strongest sign says, if there is one."""
        return self.verdict.signs[0].first_is_earlier == self.is_first if self.verdict.signs else None

    @property
    def evidence(self) -> str:
        return self.verdict.evidence(self.is_first)


class Lineages(NamedTuple):
    heads: list[int]  # the editions that nothing has replaced, the keeper's first
    head_of: list[int]
    successors: dict[int, OwnVerdict]
    verdicts: dict[int, list[OwnVerdict]]  # of each edition, the closest first
    drafts: set[int]  # by their names or their texts


def lineages_of(
    documents: Sequence[Document], editions: list[list[int]], pairs: Sequence[Pair], order: KeeperOrder, dates: Dates
) -> Lineages:
    dated = [dates.of_edition([documents[at] for at in edition]) for edition in editions]
    links = _links(editions, pairs)
    verdicts = {(a, b): verdict_on(dated[a], dated[b], pair) for (a, b), pair in links.items()}
    if len(editions) > 2:
        verdicts = with_series(verdicts, links, [it.lead for it in dated], [it.date for it in dated])
    seen: defaultdict[int, list[OwnVerdict]] = defaultdict(list)
    for (a, b), pair in sorted(links.items(), key=lambda link: -_share(link[1])):
        texts = pair.resemblance
        seen[a].append(OwnVerdict(b, verdicts[a, b], True, bool(texts and texts.a.prose)))
        seen[b].append(OwnVerdict(a, verdicts[a, b], False, bool(texts and texts.b.prose)))

    sides = (
        it
        for link, pair in links.items()
        if pair.resemblance
        for it in zip(link, (pair.resemblance.a, pair.resemblance.b), strict=True)
    )
    drafts = {at for at, side in sides if side.is_draft} | {
        at for at, it in enumerate(dated) if signs_of(it.lead).draft
    }
    places = [order.place(edition[0], at in drafts) for at, edition in enumerate(editions)]

    def later_ones(at: int) -> Iterator[OwnVerdict]:
        """Yield the later editions that could replace this one: a draft or a private copy replaces nothing."""
        return (it for it in seen[at] if it.is_earlier and places[it.other] >= places[at])

    successors: dict[int, OwnVerdict] = {}
    partition = Partition(range(len(editions)))  # whose roots are the heads
    for at in range(len(editions)):
        for later in later_ones(at):
            if later.verdict.outcome is Outcome.VERSIONS and partition.root(later.other) != at:
                successors[at] = later
                partition.join(at, later.other)
                break
    head_of = list(map(partition.root, range(len(editions))))

    def rank(at: int) -> tuple[object, ...]:
        seems_latest = all(head_of[it.other] == at for it in later_ones(at))
        return places[at], seems_latest, order.among_documents(editions[at][0])

    return Lineages(sorted(set(head_of), key=rank, reverse=True), head_of, successors, seen, drafts)


def _links(editions: list[list[int]], pairs: Sequence[Pair]) -> dict[Link, Pair]:
    """Pick a pair for each two editions that match: that of their best files, where there is one."""
    where = {at: (number, rank) for number, edition in enumerate(editions) for rank, at in enumerate(edition)}
    best: dict[Link, tuple[int, Pair]] = {}
    for pair in pairs:
        if pair.a in where and pair.b in where:
            (a, a_rank), (b, b_rank) = where[pair.a], where[pair.b]
            link = min(a, b), max(a, b)
            if a != b and (link not in best or a_rank + b_rank < best[link][0]):
                best[link] = a_rank + b_rank, pair
    return {link: pair if where[pair.a][0] == link[0] else pair.reversed() for link, (_, pair) in best.items()}


def _share(pair: Pair) -> float:
    return pair.resemblance.share if pair.resemblance else pair.score
