"""Time per document for each format, on one core.

    python -m benchmarks.formats                 # one text of about 1,000 words, saved in every format
    python -m benchmarks.formats FOLDER...       # the files in these folders

Each document is read from memory several times and its best time is kept. The table gives the median.
"""

from __future__ import annotations

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from dedup.errors import UnreadableError
from dedup.extract import READABLE, extract
from dedup.settings import ReadSettings
from tests.extract.builders import BUILDERS

PARAGRAPH = (
    "Claims for travel costs must reach the finance team within thirty days of the return journey. Attach every "
    "receipt, name the project that pays, and ask your manager to sign the form. Amounts in other currencies are "
    "converted at the rate of the day on which they were paid."
)


def documents(folders: list[Path]) -> Iterator[bytes]:
    if not folders:
        yield from (build([f"Rule {number}: {PARAGRAPH}" for number in range(20)]) for build in BUILDERS.values())
    for folder in folders:
        yield from (path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())


def best_seconds(data: bytes, settings: ReadSettings, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        extract(data, settings)
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--ocr", action="store_true")
    arguments = parser.parse_args()

    settings = ReadSettings(ocr=arguments.ocr)
    results = defaultdict(list)
    for data in documents(arguments.folders):
        try:
            content = extract(data, settings)  # also loads the reader, which is not timed
        except UnreadableError:
            continue
        results[content.format].append((best_seconds(data, settings, arguments.repeats), len(content.text.split())))
    print("| Format | Documents | Words | ms per document |\n|---|--:|--:|--:|")
    for format in (*READABLE, "image"):
        if format in results:
            seconds, words = zip(*results[format], strict=True)
            print(f"| {format} | {len(seconds)} | {median(words):,.0f} | {median(seconds) * 1000:.2f} |")


if __name__ == "__main__":
    main()
