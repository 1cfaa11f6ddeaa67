"""A run's lists for people: the manifest, and what is left to do by hand."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from dedup.actions.journal import Journal
from dedup.actions.plan import DecidedPair
from dedup.report.exports import write_csv
from dedup.report.table import Column, Row, Style, Table

MANIFEST, TO_DO = "manifest.csv", "to-do.csv"
_PEOPLE = [Column("Reviewer"), Column("Approved by"), Column("Reason")]


def write_manifest(journal: Journal) -> None:
    columns = [
        *map(Column, ("Action", "Decision", "Document", "Placed at", "SHA256", "Keeper", "Keeper SHA256")),
        *_PEOPLE,
        Column("Decided", Style.DATE),
        Column("Applied", Style.DATE),
        Column("Applied by"),
        Column("Undone", Style.DATE),
    ]
    write_csv(journal.folder / MANIFEST, Table(columns, lambda: _manifest_rows(journal)))


def write_to_do(folder: Path, decided_pairs: Sequence[DecidedPair]) -> None:
    columns = [*map(Column, ("Decision", "Document", "Title", "Link", "Keeper")), *_PEOPLE]
    rows = [
        (entry.choice, copy.name, copy.title, copy.link, keeper.name, entry.reviewer, entry.approver, entry.note)
        for entry, copy, keeper in decided_pairs
    ]
    write_csv(folder / TO_DO, Table(columns, lambda: rows))


def _manifest_rows(journal: Journal) -> Iterator[Row]:
    undone = journal.undone
    for number, step in enumerate(journal.taken):
        if it := step.decision:
            yield (
                *(step.kind, it.choice, it.copy.name, step.path, step.digest, it.keeper.name, it.keeper.digest),
                *(it.reviewer, it.approver, it.note, it.at, step.at, step.account),
                undone[number].at if number in undone else None,
            )
