"""Kill scans at random moments, and check that no decision is lost and no index or report is damaged.

    python -m benchmarks.kills [--kills 50] [--seed 1]

Before each scan, a reviewer types one more decision into the report, and some files change.
"""

from __future__ import annotations

import argparse
import random
import sqlite3
import subprocess
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from dedup.model.decisions import Choice
from tests.drive import Drive
from tests.prose import prose

FILES = 1_500
CHANGED = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as home, chdir(home):
        drive = Drive(Path(home))
        undecided = [f"copies/{n}.txt" for n in range(4 * arguments.kills)]
        for n, name in enumerate(undecided):
            drive.put(name, prose(n), date="2020-01-01")
        for n in range(FILES):
            drive.put(f"{n}.txt", prose(n))
        drive.scan()
        decided, kills, longest, last_words = {}, 0, 3.0, []
        while kills < arguments.kills:
            name = undecided.pop()
            decided[name] = rng.choice([Choice.ARCHIVE, Choice.KEEP_BOTH, Choice.MERGE]).value
            drive.decide(name, decided[name])
            for n in rng.sample(range(4 * arguments.kills, FILES), CHANGED):
                drive.put(f"{n}.txt", prose(rng.random()))
            moment = rng.uniform(0.2, longest)
            with drive.start("scan", "drive") as scan:
                try:
                    scan.wait(moment)
                    longest = moment
                except subprocess.TimeoutExpired:
                    scan.kill()
                    kills, longest = kills + 1, longest * 1.02
                    last_words.append(
                        (scan.communicate()[1].splitlines() or [" " * 20 + "Starting"])[-1][20:].split(":")[0]
                    )
            with closing(sqlite3.connect(".dedup/index.sqlite")) as index:
                assert index.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            assert drive.decisions() == decided
        final = drive.scan()
        assert drive.decisions() == decided and drive.relations(final) == drive.relations(drive.fresh_scan())
        print(f"{kills} kills, during: { ({stage: last_words.count(stage) for stage in sorted(set(last_words))}) }")
        print(f"All {len(decided)} decisions kept, the index sound each time, and the last scan equal to a fresh one.")
        print("Left in the report's folder:", *sorted(path.name for path in drive.report.parent.iterdir()))


if __name__ == "__main__":
    main()
