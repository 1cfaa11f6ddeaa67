"""A template explains a match, and never erases one: variants of a text that many documents have are `same-form`."""

from collections import Counter

from dedup.findings.linking import Partition
from dedup.model.findings import ALIKE, Findings
from dedup.model.relations import Relation
from dedup.model.roles import Role


def mark_series(findings: Findings, least: int) -> None:
    """Relabel the pairs in a series of `least` records or more, where each adds to the form or is the bare form."""
    documents = findings.documents
    # A record counts with all its files, so that it does not matter which of them is kept.
    records = Partition(at for group in findings.groups for at in group.documents)
    for row in findings.rows:
        if row.group and row.role is not Role.RECORD:
            records.join(row.document, row.other)
    large = (it for it in findings.groups if len(set(map(records.root, it.documents))) >= least)
    series = {at: group.number for group in large for at in group.documents}
    pairs = [
        (pair, pair.resemblance, documents[pair.a].text_hash, documents[pair.b].text_hash)
        for pair in (findings.pairs if series else ())
        if pair.resemblance
        and pair.resemblance.share > ALIKE
        and series.get(pair.a, 0) == series.get(pair.b)
        and records.root(pair.a) != records.root(pair.b)
    ]
    extended = {(a, b) if it.b.prose else (b, a) for _, it, a, b in pairs if bool(it.a.prose) != bool(it.b.prose)}
    extensions = Counter(bare for bare, _ in extended)
    for pair, texts, a, b in pairs:
        adds_or_is_form = (side.prose or extensions[text] >= least - 1 for side, text in ((texts.a, a), (texts.b, b)))
        if texts.is_rewritten and all(adds_or_is_form):
            pair.score *= pair.overlap is None  # that of `contains` is a share, so it has to be scored
            pair.relation, pair.overlap = Relation.SAME_FORM, None
