import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import dedup
from dedup import cli
from tests.prose import letter, prose
from tests.sources.builders import zipped

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(drive, capsys):
    def run(*arguments):
        code = cli.run(list(map(str, arguments)))
        return (code, *capsys.readouterr())

    return run


def test_scan_prints_a_result_table_and_plain_log_lines(drive, run):
    drive.put("a.txt", prose(1))
    drive.put("b.pdf", prose(1))
    code, out, err = run("scan", "drive", "--export", "csv,json")
    assert code == 0 and re.search(r"identical +1\n", out) and "Reading files: 2" in err and "\x1b" not in out + err
    assert {"pairs.csv", "documents.json", "summary.json"} <= {path.name for path in drive.report.parent.iterdir()}


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["scan"], "Name a folder"),
        (["scan", "missing"], "missing: No such file"),
        (["scan", "drive", "--similar", "0.99", "--duplicate", "0.9"], "must not lie above"),
        (["scan", "drive", "--method", "magic"], "no method 'magic'"),
        (["scan", "drive", "--stop-after", "soon"], "not a length of time"),
        (["scan", "drive", "--workers", "0"], "'workers' is wrong"),
        (["scan", "drive", "--config", "none.toml"], "none.toml"),
        (["scan", "drive", "--exprot", "csv"], "--export"),
        (["scan", "drive", "--confirm-deleted", ""], "path is empty"),
        (["scan", "drive", "--out", ""], "path is empty"),
        (["scan", "drive", "--across"], "at least two"),
        (["check", "drive"], "no index"),
        (["report"], "no index"),
        (["extract", "missing.docx"], "missing.docx"),
        (["compare", "drive", "drive"], "is a folder"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(drive, run, arguments, cause):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err
    assert [path.name for path in drive.home.iterdir()] == ["drive"]


def test_after_scan_gets_the_summary_and_its_failure_is_reported(drive, run):
    command = [sys.executable, "-c", "import shutil, sys; shutil.copy(sys.argv[2], sys.argv[1]); sys.exit(7)", "a; $b"]
    Path("dedup.toml").write_text(f"sources = ['drive']\nafter_scan = {json.dumps(command)}")
    code, _, err = run("scan")
    assert json.loads(Path("a; $b").read_text())["found"] == 0
    assert code == 1 and "exit code 7" in err


def test_extract_and_formats(drive, run):
    drive.put("a.zip", zipped({"one.txt": "Short.", "two.txt": "Other."}))
    drive.put("b.docx", b"PK\x03\x04")
    found = [json.loads(line) for line in run("extract", "--json", "--workers", 1, "drive")[1].splitlines()]
    assert [(drive.short(it["document"]), it["kind"], it["status"], it["text"]) for it in found] == [
        ("a.zip!/one.txt", "file", "ok", "Short."),
        ("a.zip!/two.txt", "file", "ok", "Other."),
        ("b.docx", "file", "corrupt", ""),
    ]
    assert run("extract", "drive/a.zip!/two.txt")[1] == "Other.\n"
    assert re.search(r"txt +2 +12 B +2\n.*1 corrupt", run("formats", "drive")[1])


def test_init_writes_the_template_once(run):
    assert run("init")[0] == 0
    assert Path("dedup.toml").read_bytes() == (ROOT / "config/dedup.toml").read_bytes()
    assert run("init")[0] == 2


def test_compare_marks_words_and_says_which_weights_it_used(drive, run):
    a, b = drive.put("a.docx", f"{prose(1)} Pay 12 now."), drive.put("b.pdf", f"{prose(1)} Pay 15 later today.")
    drive.put("c.txt", "Pay now or later today. " * 9)
    code, out, _ = run("compare", a, b, "--merge-draft", "draft.docx")
    assert code == 0 and "Pay [-12 now-]{+15 later today+}." in out and "equal weights" in out
    assert Path("draft.docx").exists()
    scanned = drive.scan().pairs.similarity[0]
    result = json.loads(run("compare", a, b, "--json")[1])
    assert (result["weights"], result["relation"], result["similarity"]) == ("index", "duplicate", scanned)
    assert dedup.compare(a, b).similarity == scanned


def test_check_finds_what_a_scan_would(drive, run):
    footer = prose("footer", 240)
    drive.put("policy.docx", f"{prose(1)} It takes 12 days.")
    drive.put("Old/policy.txt", f"{prose(1)} It takes 12 days.")
    drive.put("manual.txt", "\n".join(prose(n) for n in (2, 3, 4)))
    drive.put("short.txt", "Too short.")
    for n in range(10):
        drive.put(f"note-{n}.txt", f"{prose(n + 10, 96)}\n{footer}")
    drive.scan()
    texts = {
        "edited": (f"{prose(1)} It takes 15 days.", {"policy.docx": "duplicate", "Old/policy.txt": "duplicate"}),
        "chapter": (prose(3), {"manual.txt": "contains"}),
        "book": ("\n".join(prose(n) for n in range(2, 9)), {"manual.txt": "contains"}),
        "bare note": (prose(10, 96), {"note-0.txt": "contains"}),
        "other note": (f"{prose(99, 96)}\n{footer}", {f"note-{n}.txt": "version" for n in range(10)}),
        "short": ("Too short.", {"short.txt": "identical"}),
    }
    for name, (text, _) in texts.items():
        drive.put(f"../new/{name}.txt", text)
    found = dedup.check("new")
    for name, (_, expected) in texts.items():
        own = found[found.file == str(drive.home / f"new/{name}.txt")]
        assert dict(zip(own.document.map(drive.short), own.relation, strict=True)) == expected

    code, out, _ = run("check", "new/edited.txt")
    assert code == 5 and "numbers differ: 12 → 15" in out and f"keeper: {drive.root / 'policy.docx'}" in out
    assert run("check", "--json", "drive/manual.txt")[0] == 0


def test_check_and_compare_judge_as_a_scan_does_and_a_record_is_its_own_keeper(drive, run):
    current = drive.put("Travel policy v3.txt", f"Travel policy\n{prose(1, 600)}")
    for party in ("Acme", "Borax"):
        drive.put(f"Lease {party}.txt", f"Lease for {party}\n{prose(2, 600)}")
    drive.scan()
    old = drive.put("../new/Travel policy v1.txt", f"Travel policy\n{prose(1, 420)}\n{prose(3, 180)}")
    (match,) = dedup.check(old).itertuples()
    assert (match.relation, match.judgement) == ("version", dedup.compare(current, old).judgement)
    assert match.judgement.startswith("an earlier version of Travel policy v3.txt: ")
    assert match.judgement in run("check", old)[1]
    leases = dedup.check(drive.put("../new/Lease Corvus.txt", f"Lease for Corvus\n{prose(2, 600)}"))
    assert len(leases) == 2 and list(leases.keeper) == list(leases.document)
    assert all(it.startswith("another document on the same form") for it in leases.judgement)


def test_check_forgets_what_a_scan_of_other_sources_found_deleted(drive):
    held, new = drive.put("team/a.txt", prose(1)), drive.put("../new.txt", prose(1))
    drive.put("team/b.txt", prose(2))
    drive.scan(drive.root / "team")
    held.unlink()
    dedup.scan(sources=[drive.root])
    assert dedup.check(new).empty


def test_a_member_can_be_named_below_a_folder_that_ends_in_an_exclamation_mark(drive, run):
    drive.put("Urgent!/a.zip", zipped({"one.txt": "Short."}))
    assert run("extract", "drive/Urgent!/a.zip!/one.txt")[1] == "Short.\n"


def test_check_among_a_crowd_lists_the_closest(drive):
    for n in range(70):
        drive.put(f"{n}.txt", letter(n))
    drive.scan()
    found = dedup.check(drive.put("../new.docx", letter(69)))
    assert (len(found), drive.short(found.document[0]), found.relation[0]) == (50, "69.txt", "identical")


def test_report_and_import_work_without_a_scan(drive, run):
    drive.put("a.txt", prose(1))
    drive.put("b.txt", prose(1), date="2020-01-01")
    drive.scan()
    drive.decide("b.txt", "keep BOTH")
    drive.report.rename("mailed.xlsx")
    assert "1 edit taken in" in run("import", "mailed.xlsx")[1]
    assert (run("report")[0], drive.decisions()) == (0, {"b.txt": "Keep both"})
    assert run("report", "--folder", "drive", "--top", 1, "--to", "part.xlsx")[0] == 0
    assert len(drive.sheet("Review", "part.xlsx")) == 1


def test_help_imports_nothing_heavy():
    program = "import sys; from dedup.cli import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas", "scipy", "lxml", "flask", "rich"} & set(loaded)


@pytest.mark.parametrize("name", cli.dedup.commands)
def test_every_command_and_option_is_documented(name):
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    flags = [flag for option in cli.dedup.commands[name].params for flag in option.opts if flag.startswith("--")]
    assert [word for word in (f"dedup {name}", *flags) if word not in manual] == []
