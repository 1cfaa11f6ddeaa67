import errno
import os
import threading
import time
from pathlib import Path

import pytest

from dedup.sources.drive import disk
from dedup.sources.drive.disk import open_entry, restat
from dedup.sources.drive.latency import call_each
from dedup.sources.drive.walk import walk
from dedup.sources.drive.windows import extended_path, ordinary_path
from tests.sources.builders import write

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or names of raw bytes")


def touch(folder, *names):
    return write(folder, dict.fromkeys(names, "text"))


def names(folder, roots=None, **options):
    listing = walk([str(root) for root in roots or [folder]], **options)
    return [Path(entry.path).relative_to(folder).as_posix() for entry in listing.entries]


def test_entries_are_sorted_and_describe_their_files(tmp_path):
    touch(tmp_path, "b.txt", "a/Notes.MD")
    notes, plain = walk([str(tmp_path)]).entries
    assert (notes.read_as, plain.read_as, plain.size, plain.source) == ("markdown", "", 4, str(tmp_path))
    assert plain.modified_ns == (tmp_path / "b.txt").stat().st_mtime_ns
    assert plain.file_id not in ("", notes.file_id)
    assert restat(plain) == plain


def test_a_file_id_follows_a_rename(tmp_path):
    (before,) = walk([str(touch(tmp_path, "a.txt"))]).entries
    (tmp_path / "a.txt").rename(tmp_path / "b.txt")
    assert walk([str(tmp_path)]).entries[0].file_id == before.file_id


def test_a_file_id_survives_a_new_device_number(tmp_path, monkeypatch):
    (before,) = walk([str(touch(tmp_path, "a.txt"))]).entries
    fake_status(monkeypatch, st_dev=987_654)
    assert walk([str(tmp_path)]).entries[0].file_id == before.file_id


def test_clutter_and_our_own_files_are_skipped(tmp_path):
    clutter = ["~$plan.docx", "._plan.docx", ".~lock.a.odt#", "Thumbs.db", "DESKTOP.INI", ".DS_Store", "Plan.lnk"]
    clutter += ["$RECYCLE.BIN/a.txt", ".git/HEAD", ".snapshot/hourly/a.txt", ".dedup-x1.part", "~WRL0001.tmp"]
    touch(tmp_path, *clutter, "old/.dedup-ignore", "old/pairs.csv", "out/a.csv", "dedup.toml", "x/out/a.txt", "url")
    skip = [str(tmp_path / "out"), str(tmp_path / "dedup.toml")]
    assert names(tmp_path, skip=skip) == ["url", "x/out/a.txt"]
    assert names(tmp_path, [tmp_path / "old"]) == ["old/pairs.csv"]


def test_patterns_are_gitignore_style_in_any_case_and_accent_form(tmp_path):
    touch(tmp_path, "A.PDF", "b.txt", "Old/c.pdf", "x/old/d.pdf", "x/e.pdf", "x/keep.pdf", "cafe\u0301/f.pdf")
    found = names(tmp_path, include=["*.pdf"], exclude=["/old/", "x/*.pdf", "!keep.pdf", "Café/"])
    assert found == ["A.PDF", "x/keep.pdf", "x/old/d.pdf"]
    assert names(tmp_path, include=["old/"]) == ["Old/c.pdf", "x/old/d.pdf"]


def test_overlapping_roots_give_each_file_to_the_most_specific(tmp_path):
    touch(tmp_path, "a.txt", "team/b.txt", "team/c.txt")
    roots = [str(tmp_path / "team" / "c.txt"), str(tmp_path), str(tmp_path / "team"), str(tmp_path)]
    assert [entry.source for entry in walk(roots).entries] == [roots[1], roots[2], roots[0]]


def test_a_missing_root_and_a_denied_folder_are_faults(tmp_path, monkeypatch):
    touch(tmp_path, "a.txt", "denied/b.txt")
    scandir = os.scandir

    def deny(path):
        if path.endswith("denied"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", deny)
    listing = walk([str(tmp_path), str(tmp_path / "gone")])
    assert [Path(fault.place).name for fault in listing.faults] == ["denied", "gone"]
    assert (listing.faults[0].reason, len(listing.entries)) == ("Permission denied", 1)


@posix_only
def test_links_give_one_entry_under_the_real_path_and_loops_end(tmp_path):
    touch(tmp_path, "root/z/real.txt", "outside/far.txt", "beside.txt", "root/out/report.csv")
    root = tmp_path / "root"
    links = {"a-file": "z/real.txt", "a-folder": "z", "z/loop": "..", "up": "..", "b": "../outside", "c": "../outside"}
    for name, target in (links | {"to-out": "out", "to-report": "out/report.csv"}).items():
        (root / name).symlink_to(target)
    os.link(root / "z/real.txt", root / "z/same.txt")
    (tmp_path / "alias").symlink_to("root")
    assert names(root, [tmp_path / "alias", root], skip=[str(root / "out")]) == ["b/far.txt", "z/real.txt"]


@posix_only
def test_broken_links_are_unreadable_and_pipes_are_never_opened(tmp_path):
    (tmp_path / "broken").symlink_to("nowhere")
    (tmp_path / "self").symlink_to("self")
    (tmp_path / "styles").mkdir()
    os.mkfifo(tmp_path / "index.html")
    listing = walk([str(tmp_path)])
    assert listing.entries == listing.faults == []
    assert [Path(entry.path).name for entry, _ in listing.unreadable] == ["broken", "self"]
    assert "does not exist" in listing.unreadable[0][1]


def fake_status(monkeypatch, **fields):
    class Status:
        def __init__(self, real):
            self.__dict__ = {name: getattr(real, name) for name in dir(real) if name.startswith("st_")} | fields

    monkeypatch.setattr(disk, "status_of", lambda item: Status(os.stat(item.path)))


@pytest.mark.parametrize("inode", [0, 1])
def test_a_share_without_real_file_ids_loses_no_file(tmp_path, monkeypatch, inode):
    touch(tmp_path, "a.txt", "b.txt", "c.txt")
    fake_status(monkeypatch, st_ino=inode, st_mtime_ns=5, st_ctime_ns=5)
    entries = walk([str(tmp_path)]).entries
    assert [entry.file_id for entry in entries] == ["", "", ""]
    assert restat(entries[0]).file_id == ""


def test_placeholders_are_listed_and_never_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "is_placeholder", lambda status: True)
    (entry,) = walk([str(touch(tmp_path, "a.txt"))]).entries
    assert entry.cloud_only
    with pytest.raises(OSError, match="Not a regular file"):
        open_entry(entry)


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname == "Darwin", reason="needs names of raw bytes")
def test_long_and_undecodable_names_can_be_opened(tmp_path):
    touch(tmp_path, "/".join(["long" * 30] * 4) + "/" + os.fsdecode(b"caf\xe9.txt"))
    with open_entry(walk([str(tmp_path)]).entries[0]) as file:
        assert file.read() == b"text"


@pytest.mark.parametrize(
    ("path", "extended"), [("C:\\a", "\\\\?\\C:\\a"), ("\\\\server\\share\\a", "\\\\?\\UNC\\server\\share\\a")]
)
def test_windows_paths_get_the_long_path_prefix(path, extended):
    assert extended_path(path) == extended_path(extended) == extended
    assert ordinary_path(extended) == path


def test_a_slow_share_is_listed_concurrently_with_the_same_result(tmp_path, monkeypatch):
    touch(tmp_path, *(f"{folder}/{file}.txt" for folder in range(20) for file in range(3)))
    expected = walk([str(tmp_path)])
    threads = {"scandir": set(), "status_of": set()}

    def delay(module, name):
        call = getattr(module, name)

        def delayed(argument):
            threads[name].add(threading.get_ident())
            time.sleep(0.005)
            return call(argument)

        monkeypatch.setattr(module, name, delayed)

    delay(os, "scandir")
    delay(disk, "status_of")
    assert walk([str(tmp_path)]) == expected
    assert min(map(len, threads.values())) > 2


def test_calls_that_do_not_wait_stay_on_one_thread(monkeypatch):
    monkeypatch.setattr("dedup.sources.drive.latency.perf_counter", lambda: 0.0)
    assert set(call_each(lambda _: threading.get_ident(), range(5000))) == {threading.get_ident()}
    assert call_each(str, range(4321)) == list(map(str, range(4321)))
