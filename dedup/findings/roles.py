"""The role of each document in a group, with the evidence for it. In doubt it is `unclear`, and never one to remove."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dedup.findings.dating import Dates
from dedup.findings.editions import editions_of, is_editable, is_signed, medium_of
from dedup.findings.keepers import KeeperOrder
from dedup.findings.lineages import Lineages, OwnVerdict, lineages_of
from dedup.findings.name_signs import place_of, signs_of
from dedup.findings.relations import same_bytes
from dedup.findings.traits import differing_traits, would_lose
from dedup.findings.verdicts import Outcome
from dedup.model.differences import Difference
from dedup.model.documents import Document
from dedup.model.findings import Pair
from dedup.model.relations import Relation
from dedup.model.roles import Role
from dedup.sources.names import last_part, parent


class RoleAssignment(NamedTuple):
    """A document's role, and the document that it has this role beside. That one is never to be removed."""

    document: int
    other: int
    role: Role
    evidence: str
    is_later: bool = False


class GroupRoles(NamedTuple):
    keeper: int
    assignments: list[RoleAssignment]


def roles_in(
    documents: Sequence[Document], group: Sequence[int], pairs: Sequence[Pair], order: KeeperOrder, dates: Dates
) -> GroupRoles:
    editions, stale = editions_of(documents, group, pairs, order, dates)
    lineages = lineages_of(documents, editions, pairs, order, dates)
    by_ends = {frozenset((pair.a, pair.b)): pair for pair in pairs}
    assignments = [
        *(it for head in lineages.heads for it in _copies_and_exports(documents, editions[head], by_ends)),
        *_other_heads(documents, editions, lineages),
        *_earlier_versions(documents, editions, lineages),
    ]
    replaced = {it.document: it for it in assignments if it.role in (Role.SUPERSEDED, Role.COPY)}
    for export, (source, evidence) in stale.items():
        if (gone := replaced.get(source)) and gone.role is Role.SUPERSEDED:
            assignments.append(
                _superseded(documents, export, gone.other, f"an export of an earlier version: {gone.evidence}")
            )
        else:
            assignments.append(RoleAssignment(export, gone.other if gone else source, Role.STALE_EXPORT, evidence))
    keeper = editions[lineages.heads[0]][0]
    return GroupRoles(keeper, _under_chosen(documents, assignments, keeper) if order.is_chosen(keeper) else assignments)


def _under_chosen(
    documents: Sequence[Document], assignments: list[RoleAssignment], keeper: int
) -> list[RoleAssignment]:
    """Set its rivals' earlier versions against a keeper that a reviewer chose or merged, as the rivals may now go."""
    rivals = {it.document for it in assignments if it.other == keeper and it.role.needs_decision}
    return [
        it._replace(
            other=keeper, evidence=f"before {_name(documents[it.other], documents[it.document])}: {it.evidence}"
        )
        if it.role is Role.SUPERSEDED and it.other in rivals
        else it
        for it in assignments
    ]


def _copies_and_exports(
    documents: Sequence[Document], edition: list[int], pairs: Mapping[frozenset[int], Pair]
) -> Iterator[RoleAssignment]:
    """Keep a file in each medium, and any that holds something more. The others are copies of one of these."""
    lead, kept = edition[0], [edition[0]]
    twins = {documents[lead].digest: lead}
    for at in edition[1:]:
        file = documents[at]
        twin = twins.setdefault(file.digest, at)
        covering = (it for it in kept if _is_covered(file, documents[it], pairs.get(frozenset((at, it)))))
        if twin != at and same_bytes(file, documents[twin]) and _serves_as(file, documents[twin]):
            yield RoleAssignment(at, twin, Role.COPY, "the same bytes")
        elif (other := next(covering, None)) is not None:
            twins.pop(file.digest)
            yield RoleAssignment(at, other, Role.COPY, "the same content, saved again")
        elif file.format == documents[lead].format and medium_of(file) == medium_of(documents[lead]):
            kept.append(at)
            yield RoleAssignment(at, lead, Role.UNCLEAR, "nearly the same, but it may hold something more")
        else:
            kept.append(at)
            kind = "the editable file" if is_editable(file) and not is_editable(documents[lead]) else "another format"
            yield RoleAssignment(at, lead, Role.EXPORT, f"{kind} of the same version")


def _serves_as(copy: Document, kept: Document) -> bool:
    """Tell whether a file can stand in for its copy. None on a drive can for a site's download."""
    return kept.source_type.is_site or not copy.source_type.is_site


def _is_covered(copy: Document, kept: Document, pair: Pair | None) -> bool:
    if medium_of(copy) != medium_of(kept) or would_lose(copy, kept) or differing_traits(copy, kept):
        return False
    if pair is None:
        return bool(copy.text_hash) and copy.text_hash == kept.text_hash
    return pair.relation is Relation.IDENTICAL or pair.difference == Difference()


def _other_heads(
    documents: Sequence[Document], editions: list[list[int]], lineages: Lineages
) -> Iterator[RoleAssignment]:
    """Judge the other editions that nothing has replaced: beside a better one that they may be a version of."""
    rank = {head: at for at, head in enumerate(lineages.heads)}
    keeper = editions[lineages.heads[0]][0]
    for head in lineages.heads[1:]:
        lead, verdicts = editions[head][0], lineages.verdicts[head]
        contested = [
            it
            for it in verdicts
            if it.verdict.outcome is not Outcome.RECORDS and rank[lineages.head_of[it.other]] < rank[head]
        ]
        if contested:
            rival = min(contested, key=lambda it: (it.other not in rank, rank[lineages.head_of[it.other]]))
            role, evidence = _contested_role(documents[lead], rival, rival.other in rank, head in lineages.drafts)
            yield RoleAssignment(
                lead, editions[lineages.head_of[rival.other]][0], role, evidence, rival.is_earlier is False
            )
        else:
            apart = [it for it in verdicts if it.verdict.outcome is Outcome.RECORDS]
            apart.sort(key=lambda it: it.other != lineages.heads[0])
            yield RoleAssignment(lead, keeper, Role.RECORD, apart[0].verdict.reason if apart else "another document")


def _contested_role(document: Document, rival: OwnVerdict, is_head: bool, is_draft: bool) -> tuple[Role, str]:
    outcome, signs = rival.verdict.outcome, signs_of(document)
    if not is_head:
        return Role.UNCLEAR, f"against an earlier version of the keeper: {rival.evidence}"
    is_later = rival.is_earlier is False and len({it.first_is_earlier for it in rival.verdict.signs}) == 1
    if is_draft and is_later:
        return Role.DRAFT, f"marked as a draft; {rival.evidence}"
    if outcome is Outcome.FORKED and rival.has_own_text:
        return Role.DIVERGED, rival.evidence
    if outcome is Outcome.VERSIONS and is_later:
        role = Role.DIVERGED if rival.has_own_text and not signs.old else Role.UNCLEAR
        return role, f"{rival.evidence}, but the keeper has the better place"
    return Role.UNCLEAR, rival.evidence


def _earlier_versions(
    documents: Sequence[Document], editions: list[list[int]], lineages: Lineages
) -> Iterator[RoleAssignment]:
    earlier: defaultdict[int, list[int]] = defaultdict(list)
    for at in lineages.successors:
        earlier[lineages.head_of[at]].append(at)
    for head, own in earlier.items():
        current, sources = editions[head][0], _last_editable(documents, editions, lineages, head, own)
        for at in own:
            direct = (it for it in lineages.verdicts[at] if it.other == head and it.verdict.outcome is Outcome.VERSIONS)
            later = next((it for it in direct if it.is_earlier), lineages.successors[at])
            lead = documents[editions[at][0]]
            through = "" if later.other == head else f"before {_name(documents[editions[later.other][0]], lead)}: "
            for member in editions[at]:
                alike = (
                    ""
                    if place_of(documents[member]).stem == place_of(lead).stem
                    else f"a copy of {_name(lead, documents[member])}: "
                )
                if member in sources:
                    yield RoleAssignment(
                        member, current, Role.EXPORT, "an earlier version, but the last editable file of its kind"
                    )
                elif _may_be_later(documents[member], lead, documents[current], later):
                    yield RoleAssignment(
                        member, current, Role.UNCLEAR, "made after the keeper, beside an earlier version", True
                    )
                else:
                    yield _superseded(documents, member, current, alike + through + later.evidence)


def _superseded(documents: Sequence[Document], at: int, current: int, evidence: str) -> RoleAssignment:
    if is_signed(documents[at]):
        return RoleAssignment(at, current, Role.RECORD, "an earlier version, but signed")
    return RoleAssignment(at, current, Role.SUPERSEDED, evidence)


def _last_editable(
    documents: Sequence[Document], editions: list[list[int]], lineages: Lineages, head: int, earlier: list[int]
) -> set[int]:
    """Find the newest editable file in each medium in which the current version has none."""
    by_medium: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for edition in (head, *earlier):
        for at in (it for it in editions[edition] if is_editable(documents[it])):
            by_medium[medium_of(documents[at])].setdefault(edition, at)
            if (traits := documents[at].traits) and traits.formulas:  # their values are no source
                by_medium["formulas"].setdefault(edition, at)

    def newest(sources: dict[int, int]) -> int:
        later = {at: sum(it.other in sources and bool(it.is_earlier) for it in lineages.verdicts[at]) for at in sources}
        return sources[max(sources, key=lambda at: (-later[at], documents[sources[at]].date or 0))]

    return {newest(sources) for sources in by_medium.values() if head not in sources}


def _may_be_later(export: Document, lead: Document, current: Document, later: OwnVerdict) -> bool:
    """Tell whether a file that was only taken for an export of an earlier version is newer than the current one."""
    is_stated = any(sign.is_stated for sign in later.verdict.signs)
    return export.text_hash != lead.text_hash and not is_stated and (export.date or 0) > (current.date or 0)


def _name(document: Document, beside: Document) -> str:
    name = last_part(document.name)
    return f"{last_part(parent(document.name))}/{name}" if name == last_part(beside.name) else name
