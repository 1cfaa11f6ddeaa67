"""Timing whole processes, and the inputs that several benchmarks share."""

from __future__ import annotations

import json
import lzma
import random
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
DEDUP = [sys.executable, "-m", "dedup"]
_SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # resident, all processes together, at the highest sample
    output: str


def measure(*command: object, cwd: Path | None = None, codes: tuple[int, ...] = (0,)) -> Cost:
    peak, done = [0], threading.Event()
    began = time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )

    def watch() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                peak.append(sum(it.memory_info().rss for it in (process, *process.children(recursive=True))))

    threading.Thread(target=watch, daemon=True).start()
    output = process.communicate()[0]
    seconds = time.perf_counter() - began
    done.set()
    if process.returncode not in codes:
        raise SystemExit(f"{' '.join(map(str, command))} ended with {process.returncode}:\n{output}")
    return Cost(seconds, max(peak) / 1e6, output)


def shared_rows(name: str) -> list[dict[str, Any]]:
    with lzma.open(SHARED / "data" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_texts(folder: Path, texts: dict[str, str]) -> Path:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def form_letters(count: int) -> dict[str, str]:
    """One page of real prose, addressed to a different name each time."""
    body, rng = " ".join(shared_rows("prose")[7_000]["text"].split()[:330]), random.Random(1)
    names = (" ".join("".join(rng.choices("aeioubdklmnrst", k=7)).title() for _ in range(2)) for _ in range(count))
    return {f"{number // 500}/letter {number}.txt": f"Dear {name},\n\n{body}" for number, name in enumerate(names)}
