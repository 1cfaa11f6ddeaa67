"""Groups and review rows. Every member matches the keeper itself: A like B and B like C does not make A like C."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from dedup.findings.advice import advise
from dedup.findings.keepers import keeper_order, keeper_reason
from dedup.findings.relations import closeness
from dedup.model.documents import Document
from dedup.model.findings import CROWD, Advice, Group, KeeperRank, Pair, ReviewRow

Matches = dict[int, dict[int, Pair]]


def matches_by_document(pairs: Sequence[Pair]) -> Matches:
    matches: Matches = defaultdict(dict)
    for pair in pairs:
        matches[pair.a][pair.b] = matches[pair.b][pair.a] = pair
    return dict(matches)


def form_groups(documents: Sequence[Document], matches: Matches, ranks: Mapping[int, KeeperRank]) -> list[Group]:
    """Group the documents around their keepers, most redundant words first. The groups have no numbers yet."""
    order = keeper_order(documents, ranks)
    # A crowd is listed against one document, and would fall apart if another keeper claimed that one.
    hubs = {at for at, own in matches.items() if len(own) >= CROWD and _crowd_size(own) >= CROWD}
    taken: set[int] = set()
    groups = []
    for keeper in sorted(matches, key=order, reverse=True):
        if keeper in taken:
            continue
        own = matches[keeper]
        members = [at for at, pair in own.items() if pair.relation.forms_groups and at not in taken and at not in hubs]
        if members:
            taken.update(members, [keeper])
            why = keeper_reason(documents, ranks, keeper, max(members, key=order))
            groups.append(Group(0, keeper, sorted(members, key=lambda at: (-own[at].score, at)), why))
    return sorted(groups, key=lambda group: (_redundancy(documents, group.members), -group.keeper), reverse=True)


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


def review_rows(documents: Sequence[Document], matches: Matches, groups: list[Group]) -> list[ReviewRow]:
    rows = []
    for group in groups:
        for member in group.members:
            pair = matches[member][group.keeper]
            rows.append(ReviewRow(member, group.keeper, pair, advise(pair, documents, member), group.number))
    ungrouped = []
    for at in matches.keys() - {row.document for row in rows} - {group.keeper for group in groups}:
        other, pair = max(matches[at].items(), key=lambda match: (closeness(match[1]), -match[0]))
        ungrouped.append(ReviewRow(at, other, pair, Advice.CHECK))
    ungrouped.sort(key=lambda row: (-documents[row.pair.b].words, row.pair.a, row.pair.b, row.document == row.pair.a))
    return rows + ungrouped


def _crowd_size(matches: Mapping[int, Pair]) -> int:
    return sum(pair.crowd and pair.relation.forms_groups for pair in matches.values())


def _redundancy(documents: Sequence[Document], members: list[int]) -> tuple[int, int]:
    return sum(documents[at].words for at in members), sum(documents[at].size for at in members)
