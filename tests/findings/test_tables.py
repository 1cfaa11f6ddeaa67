import random

import pytest

from dedup.findings import differences
from dedup.findings.descriptions import describe_difference
from dedup.findings.differences import difference
from dedup.findings.relations import is_same_form
from tests.prose import prose, sentences

NAMES = [word.title() for word in dict.fromkeys(prose(1, 400).replace(".", "").split())][:40]


def rows(seed, figures=True):
    pick = random.Random(seed)

    def ending():
        return [pick.randrange(100), pick.randrange(100_000) / 100] if figures else [pick.choice(["open", "closed"])]

    return [[*pick.choices(NAMES, k=3), *ending()] for _ in range(400)]


def table(body, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in [["first", "last", "city", "state"], *body])


@pytest.mark.parametrize("figures", [True, False])
@pytest.mark.parametrize("separator", [",", " "])
def test_unrelated_exports_are_one_form_and_are_not_aligned(monkeypatch, figures, separator):
    monkeypatch.delattr(differences, "align")
    a, b = (table(rows(seed, figures), separator) for seed in (1, 2))
    found = difference(a, b)
    assert is_same_form(found) and difference(b, a) == found.reversed()
    assert found.only_in_a.count == sum(row not in b.split("\n") for row in a.split("\n"))
    assert describe_difference(found).startswith(f"nearly all rows differ; {found.only_in_b.count} rows only in this")


@pytest.mark.parametrize("figures", [True, False])
@pytest.mark.parametrize(
    "edit",
    [
        lambda body: table(sorted(body)),
        lambda body: table(body[:100] + rows(2)[100:]),
        lambda body: table(body, ";"),
        lambda body: table(body, "\n"),
        lambda body: table(body).upper(),
        lambda body: table([*row, "checked"] for row in body),
        lambda body: table([number, *row] for number, row in enumerate(body)),
    ],
)
def test_a_version_of_a_table_is_compared_exactly(edit, figures):
    body = rows(1, figures)
    assert not difference(table(body), edit(body)).other_rows


def test_a_cell_changed_in_every_row_is_named():
    body = rows(1)
    found = difference(table(body, " "), table([[*row[:3], row[3] + 1, row[4]] for row in body], " "))
    assert not found.other_rows and found.numbers.count >= len(body)


def test_unrelated_prose_is_no_table():
    assert not difference("\n".join(sentences(1, 150)), "\n".join(sentences(2, 150))).other_rows
