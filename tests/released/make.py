"""Makes the stored data of one release: `python -m tests.released.make NEW_FOLDER`, with that release installed.

An index holds absolute paths. These are all below /proc/self/cwd, so on Linux the folder can lie anywhere.
"""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl

from tests.extract.builders import BUILDERS
from tests.prose import prose

HERE = "/proc/self/cwd"
MODIFIED = 1_700_000_000
SETTINGS = f"""sources = ['{HERE}/drive']
state = '{HERE}/state'
out = '{HERE}/out'
publish = '{HERE}/team'
workers = 1

[folders]
restricted = ['{HERE}/drive/HR']
"""
FILES = {
    "Policies/travel.docx": prose("travel"),
    "Old/travel.docx": prose("travel"),
    "Policies/leave.txt": prose("leave"),
    "Old/leave.txt": prose("leave"),
    "Policies/guide.txt": f"{prose('guide', 600)}\nThe limit is 30 days.",
    "Old/guide.txt": f"{prose('guide', 600)}\nThe limit is 45 days.",
    "Policies/safety.pdf": prose("safety"),
    "Old/safety.txt": prose("safety"),
    "HR/salaries.txt": prose("salaries"),
    "HR/salaries copy.txt": prose("salaries"),
}


def dedup(*arguments):
    command = [sys.executable, "-P", "-m", "dedup", *arguments]
    subprocess.run(command, check=True, env=os.environ | {"LOGNAME": "archivist"})


def type_in(name, *cells):
    book = openpyxl.load_workbook("out/report.xlsx")
    headings, *rows = book["Review"].rows
    columns = {cell.value: at for at, cell in enumerate(headings)}
    (row,) = (row for row in rows if row[columns["Document"]].value == f"{HERE}/drive/{name}")
    for heading, value in zip(("Decision", "Reviewer", "Approved by", "Note"), cells, strict=True):
        row[columns[heading]].value = value
    book.save("out/report.xlsx")


def make_drive():
    for name, text in FILES.items():
        path = Path("drive", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(BUILDERS[path.suffix[1:]](text.split("\n")))
    with zipfile.ZipFile("drive/Old/pack.zip", "w") as pack:
        pack.writestr("leave.txt", prose("leave"))
    for path in Path("drive").rglob("*"):
        os.utime(path, (MODIFIED, MODIFIED))


if __name__ == "__main__":
    os.mkdir(sys.argv[1])
    os.chdir(sys.argv[1])
    make_drive()
    Path("dedup.toml").write_text(SETTINGS)
    dedup("scan")
    type_in("Old/travel.docx", "Archive", "Ann", "Ben", "moved before the upgrade")
    type_in("Old/guide.txt", "Keep both", "Ann", None, "two markets")
    dedup("apply", "--archive", f"{HERE}/archive", "--yes")
    dedup("scan")
    type_in("Old/safety.txt", "Archive", "Ann", "Ben", "approved before the upgrade")
    dedup("scan")
    type_in("Old/leave.txt", "Archive", "Ann", "Ben", "not yet taken in")
    Path("state/scan.lock").unlink()
