"""The order of the rows: a group's together, and those with most at stake first."""

from collections import defaultdict
from collections.abc import Sequence

from dedup.findings.editions import has_changed_values
from dedup.findings.name_signs import signs_of
from dedup.model.documents import Document
from dedup.model.findings import Group, ReviewRow
from dedup.model.roles import Role


def in_review_order(
    documents: Sequence[Document], groups: Sequence[Group], rows: Sequence[ReviewRow]
) -> tuple[list[Group], list[ReviewRow]]:
    group_of = {at: number for number, group in enumerate(groups) for at in group.members}
    items: defaultdict[int, list[ReviewRow]] = defaultdict(list)
    for row in sorted(rows, key=lambda it: (-_stake(it, documents), -it.pair.score, it.document)):
        items[group_of.get(row.document, -1 - row.document)].append(row)
    ordered = sorted(items, key=lambda item: _value(items[item], documents), reverse=True)
    return [groups[item] for item in ordered if item >= 0], [row for item in ordered for row in items[item]]


def _stake(row: ReviewRow, documents: Sequence[Document]) -> int:
    """Rank a row by the harm of leaving it: most where two live documents contradict each other."""
    if row.role is Role.COPY or not row.role.needs_decision:
        return int(row.role.needs_decision)
    signs = signs_of(documents[row.document])
    if signs.old or signs.draft:
        return 1
    differs_in_values = row.pair.resemblance is not None and not row.pair.resemblance.is_rewritten
    is_contradiction = has_changed_values(row.pair.difference) or (differs_in_values and row.role is Role.UNCLEAR)
    return 2 if not is_contradiction else 3 if row.role is Role.SUPERSEDED else 4


def _value(rows: list[ReviewRow], documents: Sequence[Document]) -> tuple[int, ...]:
    copies = [documents[row.document] for row in rows]
    redundant = sum(it.words for it in copies), sum(it.size for it in copies)
    return _stake(rows[0], documents), *redundant, -rows[0].other, -rows[0].document
