"""The memory that reading one very large file takes, as a multiple of its size; and a scan of two near-equal texts.

python benchmarks/large_texts.py --megabytes 50   (on Linux)
"""

import argparse
import random
import subprocess
import sys
import textwrap
import zipfile
from collections.abc import Callable, Iterator
from html import escape
from io import BytesIO
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import DEDUP, measure, shared_rows

# What a worker does with a file. It prints how far that raised the peak of its resident memory, and the CPU time.
READ = """
import sys, time
from dedup.ingest.read_task import ReadOptions, read_file, stored_text
from dedup.model.documents import Entry
from dedup.settings import ReadSettings
from dedup.sources.table import DRIVE
from dedup.text.decoding import decode

def peak():
    return int(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]) * 1024

stored_text(decode("Größe und Maß".encode("cp1252")))
before, began = peak(), time.process_time()
found, _ = filter(None, read_file(DRIVE, ReadOptions(ReadSettings()), Entry(sys.argv[1], "", int(sys.argv[2]))))
print(peak() - before, time.process_time() - began, found.part.format, found.part.status)
"""
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def paragraphs() -> Iterator[str]:
    """Real words in random order, so that no passage repeats."""
    words = " ".join(row["text"] for row in shared_rows("prose")[:1_000]).encode("ascii", "ignore").decode().split()
    rng, words = random.Random(1), [word for word in words if word.rstrip(".,").isalpha()]
    while True:
        yield " ".join(rng.choices(words, k=80))


def drawn(alphabet: str) -> Iterator[str]:
    rng = random.Random(1)
    while True:
        yield "".join(rng.choices(alphabet, k=10_000))


def table_rows() -> Iterator[str]:
    rng = random.Random(1)
    for number, word in enumerate(cycle(next(paragraphs()).replace(",", "").split())):
        yield f"{number},{word},{rng.randrange(10**5) / 100},{rng.randrange(9)},2024-{rng.randrange(1, 13):02}-01\n"


CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")
KINDS: dict[str, Callable[[], Iterator[str]]] = {
    "prose.txt": lambda: (f"{it}\n" for it in paragraphs()),
    "wrapped.txt": lambda: (textwrap.fill(it, 72) + "\n\n" for it in paragraphs()),
    "one-line.txt": lambda: (f"{it} " for it in paragraphs()),
    "one-word.txt": lambda: drawn("abcdefgh"),
    "emoji.txt": lambda: (f"{it} 😀\n" for it in paragraphs()),
    "cyrillic.txt": lambda: (f"{it.translate(CYRILLIC)}\n" for it in paragraphs()),
    "ideographs.txt": lambda: drawn("".join(map(chr, range(0x4E00, 0x5E00)))),
    "table.csv": table_rows,
    "page.html": lambda: (f"<p>{escape(it)}</p>\n" for it in paragraphs()),
    "notes.md": lambda: (f"## {it[:30]}\n\n{it}\n\n" for it in paragraphs()),
    "report.docx": lambda: (f"<w:p><w:r><w:t>{escape(it)}</w:t></w:r></w:p>" for it in paragraphs()),
}


def contents(name: str, size: int) -> bytes:
    data = bytearray()
    for piece in KINDS[name]():
        data += piece.encode()
        if len(data) >= size:
            break
    if not name.endswith(".docx"):
        return bytes(data)
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(
            "word/document.xml", f'<w:document xmlns:w="{WORD}"><w:body>{data.decode()}</w:body></w:document>'
        )
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=50)
    parser.add_argument("kinds", nargs="*", default=[*KINDS, "scan"])
    arguments = parser.parse_args()
    size = arguments.megabytes * 10**6
    with TemporaryDirectory() as folder:
        for name in filter(KINDS.__contains__, arguments.kinds):
            path = Path(folder, name)
            written = path.write_bytes(contents(name, size))
            output = subprocess.check_output([sys.executable, "-c", READ, path, str(written)], text=True)
            peak, seconds, format, status = output.split()
            print(f"{name:16}{int(peak) / size:5.1f} times {float(seconds):6.1f} s  {format} {status}", flush=True)
            path.unlink()
        if "scan" in arguments.kinds:
            (drive := Path(folder, "drive")).mkdir()
            text = contents("prose.txt", size)
            (drive / "a.txt").write_bytes(b"It weighs 12 kg.\n" + text + b"It costs 30 pounds.")
            (drive / "b.txt").write_bytes(b"It weighs 15 kg.\n" + text + b"It costs 40 pounds.")
            cost = measure(*DEDUP, "scan", drive, "--export", "csv", cwd=Path(folder))
            print(f"scan of two: {cost.seconds:.0f} s, {cost.megabytes:,.0f} MB")
            print(Path(folder, "dedup-report", "pairs.csv").read_text(encoding="utf-8-sig"))


if __name__ == "__main__":
    main()
