"""Recall, false matches and time of each method, through the real scan at default settings.

    python -m benchmarks.methods DRIVE DATA [--methods minhash simhash]

DRIVE holds `drive/` and `truth.json`, a list of planted pairs with `kind`, `original` and `copy`. DATA holds
revisions.jsonl.xz, onestop-rewrites.jsonl.xz and stsb.jsonl.xz. Embedding is slow, so `semantic` is given every
fifth planted pair, other file and revision.
"""

from __future__ import annotations

import argparse
import json
import lzma
import re
import shutil
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rapidfuzz.distance import Indel
from scipy.stats import spearmanr

import dedup
from dedup.extract import extract
from dedup.match.dense import DenseScorer
from dedup.match.methods import METHODS
from dedup.match.methods.sentence_model import STORED_AS
from dedup.settings import ReadSettings

EDITED = {"numbers-changed", "small-edit", "extra-step"}  # the planted kinds that only a score can find
SCORED = {"duplicate", "similar", "reworded"}
TITLES = ("Effective weight loss methods", "Best weight reduction strategies")
HEADINGS = (
    *("Method", "Files", "Edited copies found", "Half-rewritten matched", "Other false matches", "Seconds to compare"),
    *("Small revisions found", "Large revisions matched", "Rewrites found", "False rewrites", "F1"),
)
Pairs = dict[frozenset[str], str]


def records(path: Path) -> list[dict[str, Any]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def scanned(files: Mapping[str, Path | str], method: str) -> tuple[Pairs, float]:
    """The relations between these files or texts, and the seconds that comparing them took."""
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "drive"
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, root / name)
            else:
                (root / name).write_text(content, encoding="utf-8")
        result = dedup.scan(root, method=method, state=root.with_name("state"), out=root.with_name("out"))
        pairs = {
            frozenset(Path(name).relative_to(root).as_posix() for name in (pair.a, pair.b)): pair.relation
            for pair in result.pairs.itertuples()
            if pair.relation != "version"  # these are found in the same way under every method
        }
        return pairs, result.summary["seconds"]["match"]


def share(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)}"


def on_drive(folder: Path, method: str, step: int) -> list[str]:
    """A false match is an unplanted pair that shares under half of its words, in their order."""
    root, planted = folder / "drive", json.loads((folder / "truth.json").read_bytes())
    names = {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
    others = sorted(names.difference(*((pair["original"], pair["copy"]) for pair in planted)))[::step]
    kinds = {frozenset((pair["original"], pair["copy"])): pair["kind"] for pair in planted[::step]}
    files = {name: root / name for name in sorted(set(others).union(*kinds))}
    pairs, seconds = scanned(files, method)
    unplanted = [pair for pair, relation in pairs.items() if pair not in kinds and relation in SCORED]
    words = {
        name: re.findall("[a-z]+", extract(files[name].read_bytes(), ReadSettings()).text.lower())
        for name in frozenset().union(*unplanted)
    }
    return [
        f"{len(files):,}",
        share([pair in pairs for pair, kind in kinds.items() if kind in EDITED]),
        share([pairs.get(pair) in SCORED for pair, kind in kinds.items() if kind == "half-rewritten"]),
        str(sum(Indel.normalized_similarity(words[a], words[b]) < 0.5 for a, b in unplanted)),
        f"{seconds:.1f}",
    ]


def on_revisions(data: Path, method: str, step: int) -> list[str]:
    """Small revisions changed under 5% of the words, and large ones 30% or more."""
    revisions = [it for it in records(data / "revisions.jsonl.xz") if not 0.05 <= it["changed"] < 0.3][::step]
    texts = {f"{at}-{side}.txt": it[side] for at, it in enumerate(revisions) for side in ("old", "new")}
    pairs, _ = scanned(texts, method)
    found = [
        (it["changed"], pairs.get(frozenset((f"{at}-old.txt", f"{at}-new.txt")))) for at, it in enumerate(revisions)
    ]
    return [
        share([relation is not None for changed, relation in found if changed < 0.05]),
        share([relation in SCORED for changed, relation in found if changed >= 0.3]),
    ]


def on_rewrites(data: Path, method: str) -> list[str]:
    articles = {f"{at}.txt": it for at, it in enumerate(records(data / "onestop-rewrites.jsonl.xz"))}
    true = {frozenset((a, b)) for a, b in combinations(articles, 2) if articles[a]["cluster"] == articles[b]["cluster"]}
    pairs, _ = scanned({name: it["text"] for name, it in articles.items()}, method)
    f1 = 2 * len(true & pairs.keys()) / (len(true) + len(pairs))
    return [share([pair in pairs for pair in true]), str(len(pairs.keys() - true)), f"{f1:.3f}"]


def print_sentence_figures(data: Path) -> None:
    from dedup.match.methods.sentence_model import embedding, sentence_model

    model, rated = sentence_model(""), [it for it in records(data / "stsb.jsonl.xz") if it["split"] == "dev"]
    sentences = [*TITLES, *(it[side] for it in rated for side in "ab")]
    vectors = [np.frombuffer(embedding(sentence, (), model), STORED_AS) for sentence in sentences]
    rows, words = np.arange(0, len(sentences), 2), np.array([len(it.split()) for it in sentences])
    titles, *scores = DenseScorer(np.array(vectors, np.float32), words).scores(rows, rows + 1)
    print(f"\nSpearman on {len(rated)} STS pairs: {spearmanr(scores, [it['score'] for it in rated]).statistic:.3f}")
    print(f"{' / '.join(TITLES)}: {titles:.3f}, {'paired' if _pairs_titles() else 'not paired'} by a scan")


def _pairs_titles() -> bool:
    return bool(scanned({f"{title}.txt": title for title in TITLES}, "semantic")[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("drive", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    arguments = parser.parse_args()

    print(f"| {' | '.join(HEADINGS)} |\n|---{'|--:' * (len(HEADINGS) - 1)}|")
    for method in arguments.methods:
        step = 5 if method == "semantic" else 1
        cells = on_drive(arguments.drive, method, step) + on_revisions(arguments.data, method, step)
        print(f"| `{method}` | {' | '.join(cells + on_rewrites(arguments.data, method))} |", flush=True)
    if "semantic" in arguments.methods:
        print_sentence_figures(arguments.data)


if __name__ == "__main__":
    main()
