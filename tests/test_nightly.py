"""One scan after another on the same index."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from dedup.index import open_index, scans
from dedup.index.codec import unsealed
from dedup.ingest import file_reader
from dedup.text.packing import unpack
from tests.drive import Drive
from tests.prose import prose
from tests.sources.builders import confluence_xml, zipped


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that scans hand to the workers."""
    names, read = [], file_reader.FileReader.read

    def watched(self, source_type, entries, *arguments, **keywords):
        names.extend(Path(entry.path).name for entry in entries)
        return read(self, source_type, entries, *arguments, **keywords)

    monkeypatch.setattr(file_reader.FileReader, "read", watched)
    return names


def changes(drive, result):
    return {(it.change, drive.short(it.document), drive.short(it.other_document)) for it in result.changes.itertuples()}


def facts(result):
    pairs = {(frozenset((it.a, it.b)), it.relation, it.similarity) for it in result.pairs.itertuples()}
    return result.documents[["document", "status", "words", "sha256"]].values.tolist(), pairs, result.passages.to_csv()


OPERATIONS = ["edit", "number", "rewrite", "move", "copy", "delete", "add", "shorten", "break", "swap"]
steps = st.tuples(st.sampled_from(OPERATIONS), st.integers(0, 99), st.integers(0, 99))


def carry_out(drive, operation, choice, seed):
    paths = sorted(drive.root.rglob("*.txt"))
    path, other = paths[choice % len(paths)], paths[seed % len(paths)]
    text, new = path.read_bytes(), f"folder {seed % 3}/{choice}-{seed}.txt"
    if operation == "swap":
        path.write_bytes(other.read_bytes())
        other.write_bytes(text)
    elif operation in ("move", "delete"):
        (drive.root / new).parent.mkdir(exist_ok=True)
        path.replace(drive.root / new if operation == "move" else drive.home / "bin")
    elif operation in ("copy", "add"):
        drive.put(new, text if operation == "copy" else f"{prose(seed, 48)}\n{prose('footer', 120)}")
    else:
        before = path.stat()
        edited = {"edit": text + prose(seed, 12).encode(), "number": text.replace(b"12", b"15"), "shorten": text[:40]}
        path.write_bytes((edited | {"rewrite": prose(seed).encode(), "break": b"PK\x03\x04" + text})[operation])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_which_pairs_are_a_series_does_not_depend_on_last_nights_keepers(drive):
    def put_all(folder, days, hour):
        for month, party in enumerate(["Acme", "Borax", "Corvus", "Delta", "Ember", "Fjord"], 1):
            text = f"Lease for {party}\n{prose(party, 96)}\nIt takes {days} days.\n{prose('form', 300)}"
            drive.put(f"{folder}/Lease {party}.txt", text, f"2024-0{month}-01T0{hour}:00")

    put_all("x", 12, 3)
    put_all("y", 13, 1)
    drive.scan()
    put_all("y", 13, 5)  # newer now, but not by enough to replace a keeper
    relations = drive.relations(drive.scan())
    assert relations == drive.relations(drive.fresh_scan())
    assert {it for (a, b), it in relations.items() if Path(a).name != Path(b).name} == {"same-form"}


@settings(max_examples=5, phases=[Phase.generate])
@given(st.lists(st.lists(steps, min_size=2, max_size=5), min_size=3, max_size=3))
def test_after_any_changes_the_nightly_scan_equals_a_fresh_one(nights):
    with tempfile.TemporaryDirectory() as home, chdir(home):
        drive = Drive(Path(home))
        for n in range(18):  # the footer is in just enough families for a change to make or unmake a series
            footer = prose("footer", 120) if n % 9 < 6 else ""
            drive.put(f"{n}.txt", f"{prose(n % 9, 120)}\nIt takes {12 + n // 9} days.\n{footer}")
        drive.scan()
        for number, night in enumerate(nights):
            for step in night:
                carry_out(drive, *step)
            assert facts(drive.scan()) == facts(drive.fresh_scan(f"fresh {number}"))


def test_only_what_changed_is_opened_and_only_new_bytes_are_extracted(drive, opened):
    same, moved, edited = (drive.put(f"{name}.txt", f"{prose(name)} 12") for name in ("same", "moved", "edited"))
    assert drive.scan().summary["extracted"] == 3
    opened.clear()
    assert (drive.scan(similar=0.5).summary["extracted"], opened) == (0, [])

    moved.rename(drive.root / "renamed.txt")
    shutil.copy(same, drive.root / "copy.txt")
    before = edited.stat()
    edited.write_bytes(edited.read_bytes().replace(b"12", b"15"))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (drive.scan().summary["extracted"], opened) == (1, ["copy.txt", "edited.txt", "renamed.txt"])


def test_a_new_setting_or_reader_renews_what_it_affects(drive, opened):
    drive.put("a.docx", prose(1))
    drive.put("b.html", prose(2))
    drive.scan()
    opened.clear()
    assert (drive.scan(read={"articles": "trafilatura"}).summary["extracted"], opened) == (1, ["b.html"])
    opened.clear()
    with closing(sqlite3.connect(".dedup/index.sqlite")) as index, index:
        index.execute("UPDATE extractions SET signature = 'of an earlier reader'")
    assert (drive.scan().summary["extracted"], opened) == (2, ["a.docx", "b.html"])


def test_a_better_reader_reads_only_the_files_that_hold_its_format_again(drive, opened, better_reader):
    drive.put("a.docx", prose(1))
    drive.put("b.html", prose(2))
    drive.put("c.zip", zipped({"d.txt": prose(3), "e.html": f"<html><p>{prose(4)}</p></html>"}))
    drive.put("f.zip", zipped({"g.txt": prose(5)}))
    drive.put("h.md", f"# One\n\n{prose(6)}\n\n# Two\n\n{prose(7)}".encode())
    drive.put("i.pdf", prose(8))
    drive.scan()
    opened.clear()
    better_reader("html")
    drive.scan()
    assert opened == ["a.docx", "b.html", "c.zip", "h.md"]  # Word files can hold HTML, and Markdown becomes it


def test_full_reads_everything_again_and_keeps_the_history(drive):
    drive.put("a.txt", prose(1))
    drive.put("b.docx", prose(1), date="2020-01-01")
    drive.scan()
    drive.decide("a.txt", "Archive")
    result = drive.scan(full=True)
    assert (result.summary["extracted"], drive.decisions(), result.changes.empty) == (2, {"a.txt": "Archive"}, True)


def test_a_trial_on_other_sources_loses_nothing(drive, opened):
    for name in ("team/a.txt", "team/b.docx", "c.docx"):
        drive.put(name, prose(1))
    drive.scan()
    drive.decide("team/b.docx", "Archive")
    assert drive.scan(drive.root / "team", include=["*.txt"]).summary["found"] == 1
    opened.clear()
    nightly = drive.scan()
    assert (opened, nightly.changes.empty, drive.decisions()) == ([], True, {"team/b.docx": "Archive"})


def test_the_text_of_a_deleted_document_is_purged_everywhere(drive):
    drive.put("team/a.txt", prose(1))
    secret = drive.put("team/b.txt", f"{prose(1)}\nThe password is xylophone.")
    drive.scan(drive.root / "team")
    assert "xylophone" in drive.scan().pairs.differences[0]
    file = drive.home / ".dedup/index.sqlite"
    with closing(sqlite3.connect(file)) as index:
        (packed,) = (
            it for (it,) in index.execute("SELECT packed FROM packed_texts") if "xylophone" in unpack(unsealed(it))
        )
    secret.unlink()
    drive.scan()
    stored = b"".join(path.read_bytes() for path in file.parent.iterdir())
    assert packed[-100:] not in stored and b"xylophone" not in stored
    with open_index(file.parent) as index:
        assert "xylophone" not in repr([scans.findings_of(index, scan.scope) for scan in scans.every(index)])


def test_changes_are_new_resolved_and_drift(drive):
    for name in ("gone", "drift", "kept", "both", "moved"):
        drive.put(f"{name}-a.txt", f"{prose(name)} It takes 12 days.")
        drive.put(f"{name}-b.txt", f"{prose(name)} It takes {13 if name == 'kept' else 12} days.")
    drive.put("new-a.txt", prose("new"))
    assert drive.scan().changes.empty
    drive.decide("kept-b.txt", "Keep both")
    (drive.root / "gone-b.txt").unlink()
    (drive.root / "moved-b.txt").rename(drive.root / "elsewhere.txt")
    drive.put("new-b.txt", prose("new"))
    drive.put("drift-b.txt", f"{prose('drift')} It takes 15 days.")
    drive.put("kept-a.txt", prose("something else"))
    for side in "ab":
        drive.put(f"both-{side}.txt", f"{prose('both')} It takes 20 days.")
    result = drive.scan()
    assert changes(drive, result) == {
        ("new", "new-a.txt", "new-b.txt"),
        ("resolved", "gone-a.txt", "gone-b.txt"),
        ("drift", "drift-b.txt", "drift-a.txt"),
        ("drift", "kept-a.txt", "kept-b.txt"),
    }
    assert "numbers differ: 12 → 15" in str(result.changes.values[0])
    assert drive.scan().changes.empty


def test_a_score_that_only_moved_is_no_change(drive):
    drive.put("a.txt", prose(1))
    drive.put("b.txt", f"{prose(1, 96)}\n{prose(2, 204)}")
    assert drive.scan().pairs.empty
    result = drive.scan(similar=0.15)
    assert len(result.pairs) == 1 and result.changes.empty


def test_keepers_and_group_numbers_last(drive):
    for name, seed in {"a.txt": 1, "b.txt": 1, "c.txt": 2, "d.txt": 2}.items():
        drive.put(name, prose(seed), date="2020-01-01")
    before = drive.scan().documents.set_index("document")[["group", "keeper"]]
    for name, seed in {"0.txt": 2, "1.txt": 2, "2.txt": 3, "3.txt": 3}.items():
        drive.put(name, prose(seed, 300 if seed == 2 else 900))
    after = drive.scan().documents.set_index("document")
    assert after.loc[before.index, ["group", "keeper"]].values.tolist() == before.values.tolist()


def test_a_decision_follows_its_file_and_no_new_copy_inherits_it(drive):
    keeper, copy = drive.put("a.txt", prose(1)), drive.put("b.txt", prose(1), date="2020-01-01")
    drive.scan()
    drive.decide("b.txt", "Archive")
    copy.rename(drive.root / "renamed.txt")
    shutil.copy2(drive.root / "renamed.txt", copy)
    drive.scan()
    assert drive.decisions() == {"renamed.txt": "Archive"}

    (drive.root / "moved").mkdir()
    shutil.copy2(drive.root / "renamed.txt", drive.root / "moved")  # as a move between disks does it
    (drive.root / "renamed.txt").unlink()
    drive.scan()
    assert drive.decisions() == {} and "may have been replaced" in drive.sheet("Review")[1]["Status"]
    drive.decide("moved/renamed.txt", "Archive")

    keeper.replace(drive.root / "moved/renamed.txt")
    drive.scan()
    assert drive.decisions() == {}


def test_a_decision_on_a_wiki_page_carries_over_to_next_weeks_export(drive):
    drive.put("policy.docx", prose(1))
    pages = {7: ("Policy", f"<p>{prose(1)}</p>")}
    drive.put("week 1.zip", zipped(confluence_xml(pages)))
    (page,) = drive.scan().review.document
    drive.decide(drive.short(page), "Archive")
    drive.put("week 2.zip", zipped(confluence_xml(pages, exported="2024-03-08 02:00:00")))
    result = drive.scan()
    assert drive.decisions() == {drive.short(page).replace("week 1", "week 2"): "Archive"}
    assert result.changes.empty and result.summary["found"] == 2


def test_stop_after_leaves_the_rest_for_the_next_scan(drive):
    drive.put("a.txt", prose(1))
    drive.scan()
    drive.put("b.txt", prose(1) + " More.")
    stopped = drive.scan(stop_after="0s")
    assert (drive.statuses(stopped), stopped.summary["unread"]) == ({"a.txt": "ok", "b.txt": "timed-out"}, 1)
    finished = drive.scan()
    assert (finished.summary["extracted"], changes(drive, finished)) == (1, {("new", "b.txt", "a.txt")})


def test_drift_is_not_lost_in_a_night_when_the_edited_file_is_not_read(drive):
    for name in ("a.txt", "b.txt", "c.txt"):
        drive.put(name, f"{prose(1)} It weighs 12 kg.")
    drive.scan()
    drive.put("b.txt", f"{prose(1)} It weighs 15 kg.")
    drive.put("c.txt", f"{prose(1)} It weighs 12 kg.")
    assert [drive.scan(stop_after="0s").changes.empty for _ in range(2)] == [True, True]
    assert changes(drive, drive.scan()) == {("drift", "b.txt", "a.txt"), ("drift", "b.txt", "c.txt")}


def test_a_trial_with_other_patterns_leaves_the_nightly_history_alone(drive, opened):
    for name, seed in {"a.txt": 1, "b.txt": 1, "c.md": 2, "d.md": 2}.items():
        drive.put(name, prose(seed))
    groups = drive.scan().documents.group.tolist()
    assert drive.scan(include="*.md").documents.group.tolist() == groups[2:]
    opened.clear()
    nightly = drive.scan()
    assert (opened, nightly.changes.empty, nightly.documents.group.tolist()) == ([], True, groups)


def test_changes_carry_on_when_a_source_is_added_or_dropped(drive):
    a, b = drive.root / "a", drive.root / "b"
    for name, seed in {"a/1.txt": 1, "a/2.txt": 1, "b/3.txt": 2, "b/4.txt": 2}.items():
        drive.put(name, f"{prose(seed)} It takes 12 days.")
    drive.scan(a)
    drive.put("a/2.txt", f"{prose(1)} It takes 15 days.")
    assert changes(drive, drive.scan(a, b)) == {("drift", "a/2.txt", "a/1.txt"), ("new", "b/3.txt", "b/4.txt")}
    drive.put("b/4.txt", f"{prose(2)} It takes 15 days.")
    assert changes(drive, drive.scan(b)) == {("drift", "b/4.txt", "b/3.txt")}


def test_a_page_is_resolved_when_a_whole_export_lacks_it_and_is_no_news_when_it_only_comes_back_into_view(drive):
    drive.put("policy.docx", prose(1))
    pages = {id: (f"Page {id}", f"<p>{prose(id)}</p>") for id in (1, 2, 3)}
    drive.put("wiki/week 1.zip", zipped(confluence_xml(pages)))
    drive.scan()
    del pages[1]
    drive.put("wiki/week 2.zip", zipped(confluence_xml(pages, exported="2024-03-08 02:00:00")))
    result = drive.scan(folders={"whole_exports": [drive.root / "wiki"]})
    assert (result.changes.change.tolist(), result.summary["found"]) == (["resolved"], 4)
    assert [(row["Name"], row["Status"]) for row in drive.sheet("Not compared")] == [("Page 1", "removed")]
    result = drive.scan()
    assert result.changes.empty and len(result.pairs) == 1


def test_sources_that_were_scanned_apart_each_bring_their_history(drive):
    for name in ("a/1.txt", "a/2.txt", "b/1.txt", "b/2.txt"):
        drive.put(name, f"{prose(name[0])} It takes 12 days.")
    for source in "ab":
        drive.scan(drive.root / source)
        drive.put(f"{source}/2.txt", f"{prose(source)} It takes 15 days.")
    assert drive.scan(drive.root / "a", drive.root / "b").changes.change.tolist() == ["drift", "drift"]


def test_confirming_a_place_that_the_index_does_not_know_is_noticed(drive):
    drive.put("a.txt", prose(1))
    drive.scan()
    assert "holds nothing from" in drive.scan(confirm_deleted=["wiki.example"]).summary["notices"][0]


def test_a_decision_follows_a_rename_above_a_folder_whose_name_ends_in_an_exclamation_mark(drive):
    drive.put("a.txt", prose(1))
    drive.put("Project/Urgent!/b.txt", prose(1), date="2020-01-01")
    drive.scan()
    drive.decide("Project/Urgent!/b.txt", "Archive")
    drive.scan()
    (drive.root / "Project").rename(drive.root / "Renamed")
    drive.scan()
    assert drive.decisions() == {"Renamed/Urgent!/b.txt": "Archive"}
