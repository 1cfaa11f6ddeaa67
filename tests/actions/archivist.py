"""A scanned drive with decisions, and the commands that act on it."""

import os
import stat

from dedup.cli import run
from dedup.index import open_index, scans
from dedup.model.decisions import Choice, Reviewed
from dedup.review.audit_trail import read_ledger, record_all
from dedup.review.edits import Edit, SeenRow
from tests.prose import prose

TEXT = prose(1)


class Archivist:
    def __init__(self, drive, archive, capsys):
        self.drive, self.archive, self.capsys = drive, archive, capsys
        self.archive_folder = archive / "drive"
        self.state = drive.home / ".dedup"
        self.said = ""

    def copies(self, *names, **settings):
        paths = [self.drive.put(name, TEXT) for name in names]
        self.drive.scan(**settings)
        return paths

    def decide(self, copy, keeper, choice=Choice.ARCHIVE, reviewer="Ann", approver="Ben", note=None):
        with open_index(self.state) as index:
            documents = {it.name: it for it in scans.documents_of(index, scans.every(index)[0].scope)}
            pair = [Reviewed.of(documents[str(name)]) for name in (copy, keeper)]
            record_all(index, [Edit(SeenRow(*pair, read_ledger(index).revision), choice, reviewer, note=note)], "")
            if approver:
                record_all(index, [Edit(SeenRow(*pair, read_ledger(index).revision), approver=approver)], "")

    def one_copy(self, name="team/copy.txt"):
        keeper, copy = self.copies("keeper.txt", name)
        self.decide(copy, keeper)
        return keeper, copy

    def waiting(self):
        with open_index(self.state) as index:
            return read_ledger(index).actions()

    def run(self, *arguments):
        code = run([*map(str, arguments)])
        self.said = "".join(self.capsys.readouterr())
        return code

    def apply(self, *flags):
        return self.run("apply", "--archive", self.archive, "--yes", *flags)

    def archived(self):
        files = (path for path in self.archive.rglob("*") if path.is_file() and "dedup-runs" not in path.parts)
        return sorted(path.relative_to(self.archive).as_posix() for path in files if path.name != ".dedup-ignore")


def snapshot(root):
    """Every name, and for files all that a move must keep."""
    found = {}
    for path in root.rglob("*"):
        status = path.lstat()
        found[path] = (status.st_mode, status.st_uid, status.st_gid)
        if stat.S_ISREG(status.st_mode):
            names = os.listxattr(path) if hasattr(os, "listxattr") else []
            found[path] += (path.read_bytes(), status.st_mtime_ns, {name: os.getxattr(path, name) for name in names})
    return found
