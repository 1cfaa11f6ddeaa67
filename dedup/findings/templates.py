"""A template explains a match, and never erases one: variants of a text that many documents have are `same-form`."""

from collections import Counter, defaultdict

from dedup.model.findings import ALIKE, Findings
from dedup.model.relations import Relation
from dedup.model.roles import Role


def mark_series(findings: Findings, least: int) -> None:
    """Relabel the pairs in a series of `least` records or more, where each adds to the form or is the bare form."""
    documents = findings.documents
    records: defaultdict[int, set[str]] = defaultdict(set)
    for row in findings.rows:
        if row.group and row.role is Role.RECORD:
            records[row.group] |= {documents[row.document].text_hash, documents[row.other].text_hash}
    series = {text: group for group, texts in records.items() if len(texts) >= least for text in texts}
    pairs = [
        (pair, pair.resemblance, a, b)
        for pair in (findings.pairs if series else ())
        if pair.resemblance
        and pair.resemblance.share > ALIKE
        and series.get(a := documents[pair.a].text_hash, 0) == series.get(b := documents[pair.b].text_hash)
    ]
    extended = {(a, b) if it.b.prose else (b, a) for _, it, a, b in pairs if bool(it.a.prose) != bool(it.b.prose)}
    extensions = Counter(bare for bare, _ in extended)
    for pair, texts, a, b in pairs:
        adds_or_is_form = (side.prose or extensions[text] >= least - 1 for side, text in ((texts.a, a), (texts.b, b)))
        if texts.is_rewritten and all(adds_or_is_form):
            pair.relation, pair.overlap = Relation.SAME_FORM, None
