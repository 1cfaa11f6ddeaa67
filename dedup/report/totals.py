"""The counts and notices that head a report, in whichever format."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dedup.match.methods import DEFAULT_METHOD, method_of
from dedup.model.documents import Status
from dedup.model.findings import CROWD, ChangeKind, Findings, Scan
from dedup.model.relations import Relation
from dedup.model.roles import Role

GROUP_MEANING = "A group is one document in all its versions, exports and copies, or one series of records."


class Totals(NamedTuple):
    found: int
    compared: int
    not_compared: int
    statuses: dict[str, int]
    formats: dict[str, int]  # the most common first
    pairs: dict[str, int]
    groups: int
    roles: dict[str, int]  # `current` counts the groups' keepers, and the others the rows
    copies: int  # documents in groups, keepers and records aside
    redundant_bytes: int  # in copies whose bytes another document of the group also has
    bytes_in_copies: int
    open_rows: int
    settled_rows: int
    flagged_rows: int  # these are among the open ones
    changes: dict[str, int]


def totals(findings: Findings) -> Totals:
    documents = findings.documents
    statuses = Counter(document.status for document in documents)
    relations = Counter(pair.relation for pair in findings.pairs)
    changes = Counter(change.kind for change in findings.changes)
    settled = sum(row.status.settled for row in findings.rows)
    roles = Counter(row.role for row in findings.rows) + Counter({Role.CURRENT: len(findings.groups)})
    copies = [row.document for row in findings.rows if row.group and row.role is not Role.RECORD]
    return Totals(
        found=len(documents),
        compared=statuses[Status.OK],
        not_compared=len(documents) - statuses[Status.OK],
        statuses={status.value: statuses[status] for status in Status},
        formats=dict(Counter(document.format or "unknown" for document in documents).most_common()),
        pairs={relation.value: relations[relation] for relation in Relation},
        groups=len(findings.groups),
        roles={role.value: roles[role] for role in Role},
        copies=len(copies),
        redundant_bytes=_redundant_bytes(findings),
        bytes_in_copies=sum(documents[at].size for at in copies),
        open_rows=sum(row.is_open for row in findings.rows),
        settled_rows=settled,
        flagged_rows=sum(bool(row.status.flag) for row in findings.rows),
        changes={kind.value: changes[kind] for kind in ChangeKind},
    )


def _redundant_bytes(findings: Findings) -> int:
    redundant = 0
    for group in findings.groups:
        seen = {findings.documents[group.keeper].digest}
        for member in group.members:
            document = findings.documents[member]
            if document.digest and document.digest in seen:
                redundant += document.size
            seen.add(document.digest)
    return redundant


def warnings(scan: Scan) -> list[str]:
    """List what a reader must know before trusting the rest of the report."""
    lines = [
        f"Could not reach {fault.place}: {fault.reason.rstrip('.')}. Its documents and decisions are kept."
        for fault in scan.faults
    ]
    if scan.unread:
        lines.append(f"The scan stopped at its time limit. Files and pages left for the next scan: {scan.unread:,}.")
    return lines + scan.notices


def remarks(findings: Findings) -> list[str]:
    lines = []
    if any(pair.crowd for pair in findings.pairs):
        lines.append(
            f"Where more than {CROWD} documents all match each other, each is listed against one of them only."
        )
    if method_of(findings.scan).by_meaning:
        lines.append(f"Of the texts that are close in meaning, each brings its {CROWD} closest at most.")
    return lines


def role_meanings() -> dict[Role, str]:
    """Explain each role, and give the advice that follows from it."""
    advice = {role: f" Advice: {role.advice}." for role in Role if role.needs_decision}
    advice[Role.COPY] = " Advice: remove or archive."
    return {role: role.meaning + advice.get(role, " Nothing to do.") for role in Role}


def band_meanings(scan: Scan) -> dict[Relation, str]:
    """Explain each relation that the scan's method can give."""
    duplicate, similar = _score_bands(scan)
    words = {"duplicate_band": duplicate, "similar_band": similar, "similar": f"{scan.similar * 100:g}%"}
    possible = [relation for relation in Relation if relation is not Relation.REWORDED or method_of(scan).by_meaning]
    return {relation: relation.meaning.format_map(words) for relation in possible}


def _score_bands(scan: Scan) -> tuple[str, str]:
    """Explain the bands `duplicate` and `similar` under the scan's method."""
    method, cosine = method_of(scan), DEFAULT_METHOD
    bands = cosine if method.by_meaning else method
    similar, duplicate = f"{bands.similar * 100:g}%", f"{bands.duplicate * 100:g}%"
    if method.by_meaning:
        return (
            f"Close in meaning, and nearly the same words: {duplicate} or more by {cosine.scale}.",
            f"Close in meaning, and mostly the same words: {similar} to {duplicate} by {cosine.scale}.",
        )
    if method.rough:
        return (
            f"{duplicate} or more: nearly the same text. The score is an estimate, so read the differences.",
            f"From {similar} to {duplicate}: probably alike. A small edit can also land here.",
        )
    return (
        f"{duplicate} or more: a few sentences missing, or a name or date changed.",
        f"From {similar} to {duplicate}: alike, with a real difference such as an extra step.",
    )


def setting_lines(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield the settings that have a value, under their names in dedup.toml."""
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from setting_lines(value, f"{prefix}{name}.")
        elif isinstance(value, list | tuple):
            if value:
                yield prefix + name, ", ".join(map(str, value))
        elif value is not None and value != "":
            yield prefix + name, str(value).lower() if isinstance(value, bool) else str(value)
