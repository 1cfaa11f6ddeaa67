"""dedup beside the peers on generated drives: the first table of docs/performance.md.

    pip install -r ../shared/bench/requirements.txt
    python -m benchmarks.speed FOLDER [--documents 10255 100000] [--seed 1]

FOLDER must be new, and needs 4 GB for the larger drive. Nothing else should run meanwhile.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
from sparse_dot_topn import sp_matmul_topn

from benchmarks.measuring import DEDUP, SHARED, measure
from dedup.index import open_index, scans, texts
from dedup.match.clusters import clusters_of
from dedup.match.corpus import corpus_of
from dedup.match.cosine import CosineScorer
from dedup.match.weights import fit_weights, unit_vectors

BENCH = SHARED / "bench"
RECIPE_UP_TO = 20_000  # documents; beyond that it takes hours


def race(home: Path, documents: int, seed: int) -> None:
    def say(work: str, figure: str) -> None:
        print(f"| {documents:,} | {work} | {figure} |", flush=True)

    def peer(name: str) -> float:
        return measure(sys.executable, BENCH / "peers.py", name, home / "drive", home / name).seconds

    scan = [*DEDUP, "scan", "drive"]
    measure(sys.executable, BENCH / "make_drive.py", home, "--documents", documents, "--seed", seed)
    if hasattr(os, "sync"):
        os.sync()
    floor, tuned = peer("floor"), peer("tuned")
    first = measure(*scan, cwd=home)
    say("First scan", f"{first.seconds:.1f} s against {tuned:.1f} s: {tuned / first.seconds:.2f} times as fast")
    say("Reading alone (floor)", f"{floor:.1f} s")
    if documents <= RECIPE_UP_TO:
        recipe = peer("recipe")
        say("First scan against recipe", f"{recipe:.0f} s: {recipe / first.seconds:.1f} times as fast")
    say("Stages of the first scan", str(summary(home)["seconds"]))

    measure(*DEDUP, "report", "--export", "csv", cwd=home)
    pairs = home / "dedup-report" / "pairs.csv"
    say("score.py", measure(sys.executable, BENCH / "score.py", home, pairs, codes=(0, 1)).output.splitlines()[-1])
    with pairs.open(encoding="utf-8-sig", newline="") as file:
        known = Path(next(row["a"] for row in csv.DictReader(file) if row["a"].endswith(".docx")))
    check = median(measure(*DEDUP, "check", shutil.copy(known, home), cwd=home, codes=(5,)).seconds for _ in range(3))
    say("dedup check", f"{check:.2f} s: 1/{first.seconds / check:.0f} of the first scan")

    measure(sys.executable, BENCH / "make_drive.py", home, "--night", 1)
    night = measure(*scan, cwd=home)
    read = summary(home)["extracted"]
    say("Nightly scan", f"{night.seconds:.1f} s, {read:,} files read: {tuned / night.seconds:.1f} times as fast")
    say("Stages of the nightly scan", str(summary(home)["seconds"]))
    say("Peak memory", f"{first.megabytes:.0f} MB first, {night.megabytes:.0f} MB nightly")
    ours, theirs = joins(home / ".dedup")
    say("Cosine join, CPU time", f"{ours:.2f} s against {theirs:.1f} s: {theirs / ours:.0f} times as fast")


def summary(home: Path) -> dict[str, object]:
    return json.loads((home / "dedup-report" / "summary.json").read_text())


def joins(state: Path) -> tuple[float, float]:
    """Ours and sparse_dot_topn on the same vectors, which must give the same pairs."""
    with open_index(state) as index:
        text_ids = np.frombuffer(scans.corpus_model_of(index, scans.every(index)[0].scope).text_ids, np.int64).tolist()
        corpus = corpus_of(texts.features(index, text_ids), [0] * len(text_ids))
    vectors = unit_vectors(corpus.counts, fit_weights(corpus, clusters_of(corpus)).idf)
    began = time.process_time()
    scorer = CosineScorer(vectors, lambda function, shared, blocks: [function(shared, block) for block in blocks])
    found = scorer.pairs(np.arange(corpus.size), None, 0.9)
    between = time.process_time()
    top = sp_matmul_topn(vectors, vectors.T.tocsr(), top_n=100, threshold=0.9, n_threads=os.cpu_count()).tocoo()
    ended = time.process_time()
    sure = (top.row < top.col) & (top.data > 0.9 + 1e-5)  # it adds in single precision
    missed = set(zip(top.row[sure].tolist(), top.col[sure].tolist(), strict=True))
    missed -= set(zip(found.a.tolist(), found.b.tolist(), strict=True))
    if missed:
        raise SystemExit(f"The join missed {len(missed)} pairs.")
    return between - began, ended - between


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, nargs="+", default=[10_255, 100_000])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| Files | Work | Measured |\n|---|---|---|")
    for documents in arguments.documents:
        race(arguments.folder.resolve() / str(documents), documents, arguments.seed)


if __name__ == "__main__":
    main()
