"""Makes the stored data of one release, which must be the one installed.

    python -m tests.released.make NEW_FOLDER [judged]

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


def invoice(form, number):
    return f"{prose(form, 120)}\n" + " ".join(str(number * 1000 + at) for at in range(80))


# What later releases group or judge differently.
JUDGED_FILES = {
    **{f"Books/{name} chapter.txt": prose(name) for name in ("pump", "valve")},
    **{f"Books/{name} manual.txt": f"{prose(f'{name} rest', 1500)}\n{prose(name)}" for name in ("pump", "valve")},
    **{f"Bills/{form} {number}.txt": invoice(form, number) for form in ("rent", "power") for number in (1, 2)},
    **{f"Lists/checklist-1.{at}.txt": f"{prose('checklist', 600)}\nCheck {at + 3} valves." for at in (0, 2)},
    **{f"Rounds/round {at}.txt": f"Date: {at} March 2024\n{prose('round', 600)}" for at in (1, 2)},
    "Terms/a.txt": f"{prose('terms', 600)}\nThe limit is 30 days in all cases.",
    **dict.fromkeys(("Terms/b.txt", "Terms/c.txt"), f"{prose('terms', 600)}\nThe limit is 45 days."),
    "Rules/rules v1.txt": f"{prose('rules', 400)}\n{prose('dropped', 200)}",
    "Rules/rules v2.txt": f"{prose('rules', 400)}\n{prose('added', 200)}",
    "HR/salaries.txt": prose("salaries"),
}
JUDGED_DECISIONS = {
    "Books/pump manual.txt": "Archive",
    "Books/valve manual.txt": "Keep both",
    "Bills/rent 1.txt": "Not a duplicate",
    "Bills/power 1.txt": "Archive",
    "Lists/checklist-1.2.txt": "Archive",
    "Rounds/round 2.txt": "Archive",
    "Terms/c.txt": "Keep both",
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


def make_drive(files):
    for name, text in files.items():
        path = Path("drive", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(BUILDERS[path.suffix[1:]](text.split("\n")))
    if files is FILES:
        with zipfile.ZipFile("drive/Old/pack.zip", "w") as pack:
            pack.writestr("leave.txt", prose("leave"))
    for path in Path("drive").rglob("*"):
        os.utime(path, (MODIFIED, MODIFIED))


def review_judged():
    make_drive(JUDGED_FILES)
    dedup("scan")
    for name, decision in JUDGED_DECISIONS.items():
        type_in(name, decision, "Ann", "Ben", None)
    dedup("scan")


def review_and_apply():
    make_drive(FILES)
    dedup("scan")
    type_in("Old/travel.docx", "Archive", "Ann", "Ben", "moved before the upgrade")
    type_in("Old/guide.txt", "Keep both", "Ann", None, "two markets")
    dedup("apply", "--archive", f"{HERE}/archive", "--yes")
    dedup("scan")
    type_in("Old/safety.txt", "Archive", "Ann", "Ben", "approved before the upgrade")
    dedup("scan")
    type_in("Old/leave.txt", "Archive", "Ann", "Ben", "not yet taken in")


if __name__ == "__main__":
    os.mkdir(sys.argv[1])
    os.chdir(sys.argv[1])
    Path("dedup.toml").write_text(SETTINGS)
    review_judged() if sys.argv[2:] == ["judged"] else review_and_apply()
    Path("state/scan.lock").unlink()
