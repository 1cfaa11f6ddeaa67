"""Groups and review rows. A group is one document in all its versions, exports and copies, or one series of records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dedup.findings.bundles import bundled
from dedup.findings.dating import Dates
from dedup.findings.editions import is_beside
from dedup.findings.folder_sides import on_dead_sides
from dedup.findings.keepers import KeeperOrder, Surroundings
from dedup.findings.linking import linked_sets
from dedup.findings.parts import RequiredFiles
from dedup.findings.relations import Evidence, closeness, matching_pair, same_bytes
from dedup.findings.roles import RoleAssignment, roles_in
from dedup.match.methods import DEFAULT_METHOD
from dedup.model.documents import Document
from dedup.model.findings import Findings, Group, Pair, ReviewRow
from dedup.model.relations import Relation
from dedup.model.roles import Advice, Role


def form_groups(findings: Findings) -> tuple[list[Group], list[ReviewRow]]:
    """Return the groups and all rows, in no order and without numbers yet."""
    documents, in_bundles = findings.documents, bundled(findings.documents, findings.scan.repositories)
    dead = on_dead_sides(documents, findings.pairs, findings.folders, findings.ranks)
    in_sets = {at for it in findings.pairs if is_beside(documents[it.a], documents[it.b]) for at in (it.a, it.b)}
    order = KeeperOrder(documents, findings.ranks, Surroundings(dead, in_bundles, findings.linked_from, in_sets))
    required = RequiredFiles(documents, in_bundles, findings.linked_from)
    dates = Dates(documents)
    known = {frozenset((pair.a, pair.b)): pair for pair in (*findings.indirect, *findings.pairs)}

    def row_of(assignment: RoleAssignment) -> ReviewRow:
        at, other, role, evidence, is_later = required.applied_to(assignment)
        pair = known.get(frozenset((at, other))) or _indirect_pair(documents, other, at, role)
        advice = Advice.REMOVE if role is Role.COPY and same_bytes(documents[at], documents[other]) else role.advice
        return ReviewRow(at, other, pair, advice, role=role, evidence=evidence, is_later=is_later)

    sets = linked_sets(documents, findings.pairs)
    set_of = {at: number for number, own in enumerate(sets) for at in own}
    inside: defaultdict[int, list[Pair]] = defaultdict(list)
    for pair in findings.pairs:
        if set_of.get(pair.a, -1) == set_of.get(pair.b):
            inside[set_of[pair.a]].append(pair)
    groups, rows = [], []
    for number, own in enumerate(sets):
        keeper, assignments = roles_in(documents, own, inside[number], order, dates)
        members = sorted(map(row_of, assignments), key=lambda row: row.document)
        groups.append(Group(0, keeper, [row.document for row in members], _keeper_reason(keeper, members, order)))
        rows += members
    return groups, rows + list(map(row_of, _ungrouped(findings.pairs, set_of, order)))


def number_groups(groups: list[Group], documents: Sequence[Document], earlier: Mapping[int, int], last: int) -> int:
    """Give each group the number that most of its documents had before, or a new one. Returns the highest so far."""
    claims = []
    for at, group in enumerate(groups):
        votes = Counter(earlier.get(documents[member].id, 0) for member in group.documents)
        keepers_number = earlier.get(documents[group.keeper].id)
        claims += [(-count, number != keepers_number, number, at) for number, count in votes.items() if number]
    used = set()
    for _, _, number, at in sorted(claims):
        if number not in used and not groups[at].number:
            groups[at].number = number
            used.add(number)
    for group in groups:
        if not group.number:
            group.number = last = last + 1
    return last


def _indirect_pair(documents: Sequence[Document], a: int, b: int, role: Role) -> Pair:
    """Pair two documents that match only through others. A scan measures it afterwards."""
    equal = matching_pair(documents, a, b, Evidence(), DEFAULT_METHOD)
    return equal or Pair(a, b, Relation.SAME_FORM if role is Role.RECORD else Relation.VERSION, 0.0)


def _ungrouped(pairs: Sequence[Pair], grouped: Mapping[int, int], order: KeeperOrder) -> Iterator[RoleAssignment]:
    """Put each document in no group beside its closest match. Of two, only the part or the lesser gets a row."""
    closest: dict[int, Pair] = {}
    for pair in pairs:
        for at in (pair.b,) if pair.relation is Relation.CONTAINS else (pair.a, pair.b):
            if at not in grouped and (at not in closest or closeness(pair) > closeness(closest[at])):
                closest[at] = pair
    for at, pair in closest.items():
        other = pair.a + pair.b - at
        if pair.relation is Relation.CONTAINS:
            yield RoleAssignment(at, other, Role.PART, "it stands in a longer document")
        elif closest.get(other) is not pair or order(at) < order(other):
            if pair.relation is Relation.REWORDED:
                yield RoleAssignment(at, other, Role.UNCLEAR, "close in meaning, in other words")
            else:
                yield RoleAssignment(at, other, Role.RECORD, "another document with much of the same text")


def _keeper_reason(keeper: int, rows: list[ReviewRow], order: KeeperOrder) -> str:
    rivals = [row.document for row in rows if row.role is not Role.SUPERSEDED and row.other == keeper]
    is_latest = any(row.role is Role.SUPERSEDED and row.other == keeper for row in rows)
    reason = order.reason(keeper, max(rivals, key=order)) if rivals else ""
    return "; ".join(filter(None, ["the latest version" * is_latest, reason]))
