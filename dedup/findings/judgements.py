"""What one document is to its matches, in a phrase. `check` and `compare` judge by the rules of a scan."""

from collections.abc import Sequence

from msgspec.structs import replace

from dedup.findings.dating import Dates
from dedup.findings.editions import editing_rank, editions_of, medium_of
from dedup.findings.keepers import KeeperOrder
from dedup.findings.lineages import lineages_of
from dedup.findings.linking import linked_sets
from dedup.findings.relations import same_bytes
from dedup.findings.verdicts import Outcome
from dedup.model.documents import Document
from dedup.model.findings import KeeperRank, Pair
from dedup.model.relations import Relation
from dedup.sources.names import last_part

_PHRASES = {
    Outcome.RECORDS: "another document on the same form as {}",
    Outcome.FORKED: "edited in parallel with {}",
    Outcome.UNCLEAR: "possibly another version of {}",
}


def judgements(documents: Sequence[Document], pairs: Sequence[Pair], subject: int, dates: Dates) -> dict[int, str]:
    """Say what the subject is to each document that it has a pair with. Only evidence counts, and no file's place."""
    own = {pair.a + pair.b - subject: pair for pair in pairs if subject in (pair.a, pair.b)}
    phrases = {at: _by_relation(pair, subject) for at, pair in own.items()}
    group = next((it for it in linked_sets(documents, pairs) if subject in it), None)
    if group:
        # A named file is in no source, so all are given their whole paths. Only the folders that differ count.
        members, whole = {*group}, [*documents]
        for at in group:
            whole[at] = replace(documents[at], source="")
        phrases |= _in_group(whole, group, [it for it in pairs if it.a in members and it.b in members], subject, dates)
    phrases |= {at: "a copy of {}" for at in own if same_bytes(documents[at], documents[subject])}
    return {at: phrases[at].replace("{}", last_part(documents[at].name), 1) for at in own}


def _by_relation(pair: Pair, subject: int) -> str:
    if pair.relation is Relation.CONTAINS:
        return "a part of {}" if subject == pair.b else "a longer document that holds {}"
    return "another document with much of the text of {}"


def _in_group(
    documents: Sequence[Document], group: list[int], pairs: Sequence[Pair], subject: int, dates: Dates
) -> dict[int, str]:
    ranks = {at: KeeperRank(0, 0, True, True, 0, 0, 0, editing_rank(documents[at]), 0) for at in group}
    order = KeeperOrder(documents, ranks)
    editions, stale = editions_of(documents, group, pairs, order, dates)
    twins = (it for it in stale if it == subject or same_bytes(documents[it], documents[subject]))
    if (export := next(twins, None)) is not None:
        return dict.fromkeys(group, "an export of an earlier version of {}: " + stale[export].evidence)
    phrases = {at: "a later version of the source of {}" for at, it in stale.items() if it.source == subject}
    lineages = lineages_of(documents, editions, pairs, order, dates)
    ours = next(number for number, edition in enumerate(editions) if subject in edition)
    for at in editions[ours]:
        is_copy = medium_of(documents[at]) == medium_of(documents[subject])
        phrases[at] = "a copy of {}" if is_copy else "the same version as {}, in another format"
    for it in lineages.verdicts[ours]:
        phrase = _PHRASES.get(it.verdict.outcome) or f"{'an earlier' if it.is_earlier else 'a later'} version of {{}}"
        phrases |= dict.fromkeys(editions[it.other], f"{phrase}: {it.evidence}")
    return phrases
