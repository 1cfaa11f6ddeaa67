import os
import shutil

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dedup.cli import run
from dedup.review.calibration import Answer, Bands, count_disagreements, read_answers, suggest_bands, why_no_suggestion
from tests.prose import prose

CURRENT = Bands(0.9, 0.95)


@pytest.fixture
def edited(drive):
    """Forty pairs, from one sentence replaced to ten."""
    for at in range(40):
        changed = 12 * (at // 4 + 1)
        drive.put(f"{at}.txt", prose(at, 360))
        drive.put(f"{at} edited.txt", f"{prose(at, 360 - changed)}\n{prose(f'new {at}', changed)}")
    return drive


def calibrate(drive, *arguments):
    assert run(["calibrate", *map(str, arguments)]) == 0
    return drive.report.with_name("calibration.xlsx")


def answer(path, reply):
    book = openpyxl.load_workbook(path)
    for row in book["Pairs"].iter_rows(min_row=2):
        row[5].value = reply(row[6].value)
    book.save(path)


def workbook(tmp_path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "answers.xlsx")
    return tmp_path / "answers.xlsx"


def test_pairs_are_drawn_across_the_scores_without_reading_files(edited):
    edited.scan()
    wider = edited.fresh_scan(similar=0.65, contains=1.0).pairs
    shutil.rmtree(edited.root)
    path = calibrate(edited)
    rows = edited.sheet("Pairs", path)
    assert sorted(row["Score"] for row in rows) == sorted(wider.similarity[wider.relation != "version"])
    assert min(row["Score"] for row in rows) < 0.7
    assert all("only in" in row["Differences"] or "differ" in row["Differences"] for row in rows)
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600


def test_answers_become_lines_for_the_settings_and_are_never_written_over(edited, capsys):
    edited.scan(method="minhash")
    path = calibrate(edited)
    answer(path, lambda score: "Yes" if score >= 0.8 else "no")
    answered, scores = path.read_bytes(), [row["Score"] for row in edited.sheet("Pairs", path)]
    calibrate(edited)
    assert path.read_bytes() == answered and len(list(path.parent.glob("calibration*"))) == 2

    shutil.rmtree(edited.home / ".dedup")
    capsys.readouterr()
    calibrate(edited, path)
    (edited.home / "dedup.toml").write_text("[match]" + capsys.readouterr().out.partition("[match]")[2])
    result = edited.scan(contains=1.0)
    assert sorted(result.pairs.query("relation != 'version'").similarity) == sorted(
        score for score in scores if score >= 0.8
    )


def test_a_large_corpus_is_sampled_and_says_so(edited, monkeypatch, capsys):
    monkeypatch.setattr("dedup.commands.calibrate.PROBES", 30)
    edited.scan()
    assert len(edited.sheet("Pairs", calibrate(edited, "--pairs", 20))) == 20
    assert "estimated" in capsys.readouterr().out


def test_a_corpus_without_close_texts_has_nothing_to_calibrate(drive, capsys):
    drive.put("a.txt", prose(1))
    drive.scan()
    assert run(["calibrate"]) == 2
    assert "nothing to calibrate" in capsys.readouterr().err


def test_answers_are_read_however_they_are_typed_and_unknown_ones_are_named(tmp_path):
    typed = ["YES", " Ja ", "y", "X", True, 1, "No.", "nein", "N", False, "maybe", None]
    rows = [["Our answers"], [], ["score", "Note", " DUPLICATES? "], *([0.9, "", it] for it in typed)]
    answers = read_answers(workbook(tmp_path, [*rows, ["87,5 %", "", "no"], ["high", "", "yes"]]).read_bytes())
    assert answers.given == [Answer(0.9, True)] * 6 + [Answer(0.9, False)] * 4 + [Answer(0.875, False)]
    assert answers.empty == 1
    assert [it.split(" is ")[0] for it in answers.problems] == ["Sheet row 14: “maybe”", "Sheet row 17: “high”"]


@pytest.mark.parametrize("content", [None, b"Score,Duplicates?"])
def test_another_file_is_refused_with_the_reason(drive, capsys, content):
    path = drive.put("a.xlsx", content) if content else workbook(drive.home, [["Name", "Score"], ["a", 1]])
    assert run(["calibrate", str(path)]) == 2
    assert "cannot be read: it" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("yes", "no", "reason"),
    [
        ([0.9] * 5, [0.7] * 5, "10 of the 20"),
        ([0.7] * 30, [], "Too few answers are no"),
        ([], [0.7] * 30, "Too few answers are yes"),
        ([0.7] * 15, [0.9] * 15, "no band would help"),
    ],
)
def test_no_bands_are_suggested_on_too_little(yes, no, reason):
    assert reason in why_no_suggestion([Answer(it, True) for it in yes] + [Answer(it, False) for it in no])


def test_a_no_among_the_duplicates_raises_that_band():
    answers = [Answer(at / 100, at >= 80 and at != 96) for at in range(70, 100)]
    assert suggest_bands(answers, CURRENT) == Bands(0.80, 0.97)


@given(st.lists(st.builds(Answer, st.floats(0, 0.9999), st.booleans())))
def test_suggested_bands_are_valid_and_never_worse_than_the_current_ones(answers):
    bands = suggest_bands(answers, CURRENT)
    assert 0 < bands.similar <= bands.duplicate <= 1
    assert count_disagreements(answers, bands.similar) <= count_disagreements(answers, CURRENT.similar)
