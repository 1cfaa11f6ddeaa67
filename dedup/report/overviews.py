"""The tables that look beyond one pair: changes since the last scan, copied folders and shared passages."""

from collections.abc import Iterator

from dedup.findings.descriptions import describe_difference
from dedup.model.relations import shown_score
from dedup.report.document_tables import BAND, DOCUMENT, NAME, NAMED, OPEN, SCORE
from dedup.report.table import Column, Link, Row, Style, Table
from dedup.report.view import Report
from dedup.sources.names import file_of, last_part
from dedup.sources.table import source_type_of


def changes_table(report: Report) -> Table:
    findings, view = report.findings, report.view

    def rows() -> Iterator[Row]:
        named = {name for change in findings.changes for name in (change.a, change.b)}
        present = {document.name: document for document in findings.documents if document.name in named}

        def located(name: str) -> Row:
            return view.located(present[name]) if name in present else (last_part(name), None)

        for change in findings.changes:
            relation, score, difference = change.relation, change.score, change.difference
            yield (
                change.kind.value,
                *located(change.a),
                *located(change.b),
                change.cause,
                describe_difference(difference) if difference else None,
                relation.value if relation else None,
                shown_score(score, relation) if relation and score is not None else None,
                change.a,
                change.b,
            )

    columns = [
        Column("Change", Style.BAND, 11),
        NAME,
        OPEN,
        NAME._replace(heading="Other name"),
        OPEN._replace(heading="Other link"),
        Column("What happened", width=34),
        Column("Differences", width=52),
        BAND,
        SCORE,
        DOCUMENT,
        DOCUMENT._replace(heading="Other document"),
    ]
    about = "New and resolved matches since the last scan, and copies that have drifted apart."
    if findings.scan.previous is None:
        about = "Empty after a first scan. Later: new and resolved matches, and copies that have drifted apart."
    return Table(columns, rows, about, frozen=2)


def folders_table(report: Report) -> Table:
    findings, view = report.findings, report.view

    def link(folder: str) -> Link:
        """Link to a folder, or to the archive that holds it."""
        return Link(folder, view.address(folder if source_type_of(folder).is_site else file_of(folder + "/")))

    def rows() -> Iterator[Row]:
        for pair in findings.folders:
            yield (
                link(pair.b),
                link(pair.a),
                pair.documents_b,
                pair.matched_b,
                pair.identical,
                pair.documents_a,
                pair.matched_a,
                pair.redundant_bytes,
            )

    counts = ("Documents", "Also in the other", "Of these identical", "Documents in the other", "Of these also here")
    columns = [
        Column("Folder", Style.LINK, 50),
        Column("Largely a copy of", Style.LINK, 50),
        *(Column(heading, Style.COUNT, 14) for heading in counts),
        Column("Redundant size", Style.BYTES, 13),
    ]
    return Table(columns, rows, "Pairs of folders that are largely copies of each other.")


def passages_table(report: Report) -> Table:
    """List a row for each place, so that no list outgrows a cell. A passage's text and totals are in its first row."""
    findings, view = report.findings, report.view

    def rows() -> Iterator[Row]:
        for number, passage in enumerate(findings.passages, 1):
            totals: Row = (
                passage.text or "(not quoted in this copy of the report)",
                passage.words,
                len(passage.places),
                passage.words_saved,
                "boilerplate" if passage.boilerplate else "shared text",
            )
            for place in passage.places:
                document = findings.documents[place.document]
                yield number, *totals, *view.named(document), place.first_word + 1, document.name
                totals = (None,) * len(totals)

    columns = [
        Column("Passage", Style.NUMBER, 10),
        Column("Text", width=70),
        Column("Words", Style.COUNT, 9),
        Column("Places", Style.COUNT, 9),
        Column("Words saved", Style.COUNT, 10),
        Column("Kind", width=12),
        *NAMED,
        Column("Near word", Style.COUNT, 9),
        DOCUMENT,
    ]
    about = "Text that otherwise different documents share, and the words saved by keeping it in one place."
    return Table(columns, rows, about, frozen=1)
