"""Peak memory and time of `dedup extract` on a large MediaWiki dump and a large Confluence XML export.

python benchmarks/wiki_dump.py --megabytes 1000
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import random
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import psutil

REVISIONS = 3  # for each page; only the last is current
CHANCE = random.Random(1)
WORDS = ["".join(CHANCE.choices("etaoinshrdlucmfw", k=CHANCE.randint(2, 10))) for _ in range(20_000)]


def sentences(count: int) -> list[str]:
    return [" ".join(CHANCE.choices(WORDS, k=14)).capitalize() + "." for _ in range(count)]


def mediawiki_page(number: int) -> str:
    head, *rest = sentences(40)
    text = f"== {head} ==\n" + "\n\n".join(f"{line} See '''also''' [[Page {number}|this]]." for line in rest[:8])
    text += "\n\n" + " ".join(rest[8:])
    revisions = "".join(
        f"<revision><id>{number * REVISIONS + day}</id><timestamp>2024-02-0{day + 1}T10:00:00Z</timestamp>"
        f"<contributor><username>Editor</username></contributor><text>{text}</text></revision>\n"
        for day in range(REVISIONS)
    )
    return f"<page><title>Page {number}</title><ns>0</ns><id>{number}</id>\n{revisions}</page>\n"


def confluence_page(number: int) -> str:
    body = "".join(f"<p>{line}</p>" for line in sentences(40))
    first = number * REVISIONS
    return "".join(
        f'<object class="BodyContent"><id name="id">{id}</id><property name="body"><![CDATA[{body}]]></property>'
        f'{reference("content", id)}<property name="bodyType">2</property></object>\n'
        f'<object class="Page"><id name="id">{id}</id><property name="title"><![CDATA[Page {number}]]></property>'
        f"{reference('space', 1) if id == first else reference('originalVersion', first)}"
        '<property name="lastModificationDate">2024-02-03 10:00:00.000</property></object>\n'
        for id in range(first, first + REVISIONS)
    )


def reference(name: str, id: int) -> str:
    return f'<property name="{name}"><id name="id">{id}</id></property>'


def write_dump(file: IO[bytes], root: str, page: Callable[[int], str], size: int) -> int:
    """Return the number of current pages."""
    written = file.write(f"<{root}>\n".encode())
    numbers: Iterator[int] = itertools.count(1)
    while written < size:
        written += file.write(page(next(numbers)).encode())
    file.write(f"</{root.split()[0]}>".encode())
    return next(numbers) - 1


def measure(path: Path) -> tuple[int, float, float]:
    """The pages printed, the peak megabytes of all processes together, and the seconds."""
    command = [sys.executable, "-c", "from dedup.cli import main; main()", "extract", "--json", str(path)]
    started, peak, pages = time.perf_counter(), 0, []
    with psutil.Popen(command, stdout=subprocess.PIPE) as run:
        counter = threading.Thread(target=lambda: pages.append(sum(b'"page"' in line for line in run.stdout)))
        counter.start()
        while counter.is_alive():
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(process.memory_info().rss for process in [run, *run.children(recursive=True)]))
            counter.join(0.05)
    return pages[0], peak / 1e6, time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=float, default=150, help="the size of each dump's XML")
    size = int(parser.parse_args().megabytes * 1e6)
    with tempfile.TemporaryDirectory() as folder:
        mediawiki, confluence = Path(folder, "mediawiki.xml"), Path(folder, "confluence.zip")
        with mediawiki.open("wb") as file:
            root = 'mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"'
            expected = {mediawiki: write_dump(file, root, mediawiki_page, size)}
        with (
            zipfile.ZipFile(confluence, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("entities.xml", "w", force_zip64=True) as member,
        ):
            expected[confluence] = write_dump(member, "hibernate-generic", confluence_page, size)
        complete = True
        for path, count in expected.items():
            pages, peak, seconds = measure(path)
            print(
                f"{path.name}: {size / 1e6:,.0f} MB, {pages:,} of {count:,} pages, peak {peak:.0f} MB, {seconds:.1f} s"
            )
            complete &= pages == count
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
