import csv
import json

import pytest

from dedup.model.decisions import Choice, Decision, Reviewed
from dedup.report.exports import write_csv, write_json
from dedup.report.sheets import export_tables
from dedup.report.table import Column, Table
from dedup.report.view import Report
from tests.report.builders import document, findings


def as_csv(table, folder):
    write_csv(folder / "table.csv", table)
    with (folder / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_json(table, folder):
    write_json(folder / "table.json", table)
    return json.loads((folder / "table.json").read_bytes())


def of_text(text):
    return Table([Column("Note")], lambda: [[text]])


def test_documents_name_their_group_and_keeper(tmp_path):
    keeper = document(1)
    tables = export_tables(Report(findings([keeper, document(2)], others=[document(3)])))
    rows = as_csv(tables["documents"], tmp_path)
    assert list(rows[0])[:7] == ["document", "status", "format", "words", "language", "group", "keeper"]
    assert [(row["group"], row["keeper"]) for row in rows] == [("1", keeper.name), ("1", keeper.name), ("", "")]


def test_pairs_are_listed_once_with_numbers_as_numbers(tmp_path):
    a, b = document(1), document(2)
    [row] = as_json(export_tables(Report(findings([a, b], score=0.96789)))["pairs"], tmp_path)
    assert list(row.items())[:4] == [("a", a.name), ("b", b.name), ("relation", "duplicate"), ("similarity", 0.9678)]
    assert "4711 → 4712" in row["differences"]


def test_the_audit_trail_says_who_when_and_why(tmp_path):
    sides = Reviewed.of(document(1)), Reviewed.of(document(2))
    trail = [Decision(*sides, Choice.ARCHIVE, "Ana", "Ben", "outdated", at=86_400, number=1)]
    [row] = as_csv(export_tables(Report(findings(), trail=trail))["decisions"], tmp_path)
    assert [row[key] for key in ("decision", "reviewer", "approved_by", "note")] == [
        "Archive",
        "Ana",
        "Ben",
        "outdated",
    ]
    assert row["recorded"] == "1970-01-02T00:00:00+00:00"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1"])
def test_text_that_looks_like_a_formula_is_inert_in_csv_and_unchanged_in_json(tmp_path, text):
    assert as_csv(of_text(text), tmp_path) == [{"note": f"'{text}"}]
    assert as_json(of_text(text), tmp_path) == [{"note": text}]


def test_csv_is_marked_as_utf8_and_spells_out_undecodable_names(tmp_path):
    assert as_csv(of_text("Größe caf\udce9"), tmp_path) == [{"note": "Größe caf\\xe9"}]
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_an_empty_table_is_an_empty_array_and_the_row_key_is_not_exported(tmp_path):
    table = export_tables(Report(findings()))["review"]
    assert as_json(table, tmp_path) == []
    assert "row_key" not in table.keys
