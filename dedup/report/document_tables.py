"""The tables of documents and pairs: complete for programs, and arranged for people."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest

from dedup.findings.descriptions import describe
from dedup.findings.relations import closeness
from dedup.model.documents import MEDIA_FORMATS, Document, Status
from dedup.model.findings import Findings, Pair
from dedup.model.relations import Relation, shown_score
from dedup.model.roles import Role
from dedup.report.linked_from import inbound_links
from dedup.report.table import Column, Row, Style, Table
from dedup.report.view import Report, View, short_name

LISTED_MATCHES = 20
NAMED = (Column("Name", Style.LINK, 42), Column("Folder", width=28))
NAME = Column("Name", width=33)
OPEN = Column("Link", Style.OPEN, 7)
DOCUMENT = Column("Document", width=90, printed=False)
BAND = Column("Band", Style.BAND, 11)
SCORE = Column("Score", Style.SCORE, 9)

# For each status, the most urgent first: what it means, and what to do about it.
NOT_COMPARED = {
    Status.UNREACHABLE: ("It could not be opened.", "Check that the scanning account may read it, and scan again."),
    Status.CORRUPT: ("It is damaged.", "Open it and save it again, or restore it from a backup."),
    Status.ENCRYPTED: ("It needs a password.", "Save a copy without the password."),
    Status.TIMED_OUT: ("Reading it took too long.", "Raise seconds under [read] in the settings."),
    Status.TOO_LARGE: ("It is over a size limit.", "Raise the limit under [read] in the settings."),
    Status.CLOUD_ONLY: ("It is stored only in the cloud.", "Choose “Always keep on this device” for its folder."),
    Status.NO_TEXT: ("It holds no text.", "If it is a scanned page, run with --ocr."),
    Status.UNSUPPORTED: ("Its format cannot be read.", "If it is a document, save it as Word, PDF or HTML."),
    Status.REMOVED: (
        "A newer, whole export of its wiki lacks it.",
        "Nothing. It is listed while the old export is there.",
    ),
    Status.TOO_SHORT: ("Too few words to score.", "Nothing. Exact copies of it are still found."),
}
_URGENCY = tuple(NOT_COMPARED)


def documents_table(report: Report) -> Table:
    """List every document found, compared or not."""
    findings = report.findings

    def rows() -> Iterator[Row]:
        groups = {member: group for group in findings.groups for member in group.documents}
        rows = {row.document: row for row in findings.rows}
        for position, document in enumerate(findings.documents):
            group, row = groups.get(position), rows.get(position)
            stands = Role.CURRENT.value if group or document.status is Status.OK else None
            yield (
                document.name,
                document.status.value,
                document.format,
                document.words,
                document.language,
                group.number if group else None,
                findings.documents[group.keeper].name if group else None,
                document.kind.value,
                document.source,
                document.size,
                document.date,
                document.title,
                document.detail,
                document.digest,
                row.role.value if row else stands,
                row.evidence if row else group.reason if group else None,
                "\n".join(link.name for link in inbound_links(findings, position)),
            )

    columns = [
        *map(Column, ("Document", "Status", "Format")),
        Column("Words", Style.COUNT),
        Column("Language"),
        Column("Group", Style.NUMBER),
        *map(Column, ("Keeper", "Kind", "Source")),
        Column("Size", Style.BYTES),
        Column("Date", Style.DATE),
        *map(Column, ("Title", "Detail", "SHA256", "Role", "Evidence", "Linked from")),
    ]
    return Table(columns, rows)


def pairs_table(report: Report) -> Table:
    findings = report.findings

    def rows() -> Iterator[Row]:
        documents = findings.documents
        for pair in findings.pairs:
            a, b, overlap = documents[pair.a].name, documents[pair.b].name, pair.overlap
            yield (
                a,
                b,
                pair.relation.value,
                shown_score(pair.score, pair.relation),
                describe(pair, documents),
                round(overlap.share_of_a, 4) if overlap else None,
                round(overlap.share_of_b, 4) if overlap else None,
                int(pair.crowd),
            )

    columns = [
        *map(Column, ("A", "B", "Relation")),
        Column("Similarity", Style.SCORE),
        Column("Differences"),
        Column("Share of a", Style.SCORE),
        Column("Share of b", Style.SCORE),
        Column("Crowd", Style.COUNT),
    ]
    return Table(columns, rows)


def similar_table(report: Report) -> Table:
    findings, view = report.findings, report.view

    def rows() -> Iterator[Row]:
        matches: defaultdict[int, list[Pair]] = defaultdict(list)
        for pair in (it for it in findings.pairs if it.relation is not Relation.VERSION):
            matches[pair.a].append(pair)
            matches[pair.b].append(pair)
        closest = {position: max(map(closeness, pairs)) for position, pairs in matches.items()}
        for position in sorted(matches, key=lambda position: (closest[position], -position), reverse=True):
            if findings.documents[position].status is Status.OK:
                yield _matched_row(findings, view, position, matches[position])
        for position, document in enumerate(findings.documents):
            if document.status is Status.OK and position not in matches:
                yield *view.named(document), None, None, None, None, None, document.name

    columns = [
        *NAMED,
        Column("Closest match", width=34),
        SCORE,
        BAND,
        Column("Matches", Style.COUNT, 11),
        Column("Similar to", width=90),
        DOCUMENT,
    ]
    return Table(columns, rows, "Every compared document, and the documents that are like it.", frozen=1)


def _matched_row(findings: Findings, view: View, position: int, pairs: list[Pair]) -> Row:
    listed = nlargest(LISTED_MATCHES, pairs, key=closeness)
    others = [findings.documents[pair.a + pair.b - position] for pair in listed]
    lines = [
        f"{other.name} ({_direction(pair, position)}{shown_score(pair.score, pair.relation):.2%})"
        for pair, other in zip(listed, others, strict=True)
    ]
    if len(pairs) > len(listed):
        rest = "the Review sheet" if view.published else "the Review sheet, and pairs.csv with --export csv"
        lines.append(f"… and {len(pairs) - len(listed):,} more: see {rest}")
    document, best = findings.documents[position], listed[0]
    return (
        *view.named(document),
        short_name(others[0]),
        shown_score(best.score, best.relation),
        best.relation.value,
        len(pairs),
        "\n".join(lines),
        document.name,
    )


def _direction(pair: Pair, position: int) -> str:
    if pair.relation is not Relation.CONTAINS:
        return ""
    return "is inside this one, " if position == pair.a else "holds this one, "


def not_compared_table(report: Report) -> Table:
    """List the documents that were not compared. Each kind of media gets one row, or it would drown the rest."""
    findings, view = report.findings, report.view

    def rows() -> Iterator[Row]:
        skipped = [document for document in findings.documents if document.status is not Status.OK]
        media: Counter[str] = Counter()
        media_bytes: Counter[str] = Counter()
        for document in sorted(skipped, key=lambda document: _URGENCY.index(document.status)):
            if document.format in MEDIA_FORMATS and document.status in (Status.UNSUPPORTED, Status.NO_TEXT):
                media[document.format] += 1
                media_bytes[document.format] += document.size
                continue
            reason, remedy = _reason_and_remedy(document)
            status = document.status.value
            yield *view.named(document), status, reason, remedy, document.format, document.size, 1, document.name
        for kind, count in media.most_common():
            remedy = "Nothing. documents.csv lists them, with --export csv."
            yield f"All {kind} files", None, "media", "Not documents.", remedy, kind, media_bytes[kind], count, None

    columns = [
        *NAMED,
        Column("Status", width=13),
        Column("Reason", width=48),
        Column("Remedy", width=44),
        Column("Format", width=10),
        Column("Size", Style.BYTES, 10),
        Column("Files", Style.COUNT, 8),
        DOCUMENT,
    ]
    return Table(columns, rows, "Every other document, with the reason and a remedy.", frozen=1)


def _reason_and_remedy(document: Document) -> tuple[str, str]:
    """Split a reader's message, whose last sentence is the remedy. Fall back on the texts for the status."""
    general = NOT_COMPARED[document.status]
    if not document.detail:
        return general
    reason, _, remedy = document.detail.rpartition(". ")
    return (f"{reason}.", remedy) if reason else (document.detail, general[1])
