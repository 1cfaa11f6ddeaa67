"""A million documents from stored features to the workbook: time per stage, and peak memory.

    python -m benchmarks.million FOLDER [--documents 1000000]

The texts are made in memory from real prose, with each word swapped for an equally frequent one, and one in seven is
followed by a copy or a near-copy. FOLDER gets the index, about 6 GB. A second run uses the stored features again, and
with --nightly also the cached differences.
"""

from __future__ import annotations

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

from benchmarks.measuring import measure, shared_rows
from dedup.analysis.run import group_matches, match_documents
from dedup.commands.report import write_outputs
from dedup.findings.keepers import Preferences
from dedup.index import derived, has_index, open_index, scans, texts
from dedup.ingest.read_task import stored_text
from dedup.match.methods import chosen_method
from dedup.model.documents import Document
from dedup.model.features import StoredText
from dedup.model.findings import Scan
from dedup.settings import ReadSettings, Settings
from dedup.version import __version__
from dedup.visibility import Policy
from dedup.workers.local import LocalRunner

BAND = 200  # words of about the same frequency; the most frequent band is never swapped


@cache
def prose() -> tuple[list[list[str]], list[str]]:
    split = [list(map(sys.intern, row["text"].replace("\n\n", " \n ").split(" "))) for row in shared_rows("prose")]
    counts = Counter(word for words in split for word in words if word.isalpha())
    return split, [word for word, _ in counts.most_common()]


def one_round(shift: int) -> Iterator[StoredText]:
    """All of the prose once more, in other words."""
    split, ranked = prose()
    bands = [ranked[start : start + BAND] for start in range(BAND, len(ranked), BAND)]
    swap = {word: band[(at + shift) % len(band)] for band in bands for at, word in enumerate(band)}
    rng = random.Random(shift)
    for original in split:
        words = list(map(swap.get, original, original))
        yield stored_text(" ".join(words).replace(" \n ", "\n"))
        if rng.random() < 1 / 6:
            at = rng.randrange(len(words))
            del words[at : at + rng.choice([0, 8, 30])]
            yield stored_text(" ".join(words).replace(" \n ", "\n"))


def generate(state: Path, count: int) -> None:
    from benchmarks.million import one_round  # by a name that the workers can import

    rounds = range(count // 13_500 + 1)
    with open_index(state, create=True) as index, closing(LocalRunner(ReadSettings())) as runner:
        messages = (message for _, message in runner.run(one_round, rounds, 1_000) if isinstance(message, StoredText))
        for start in range(0, count, 5_000):
            with index.transaction():
                for number, text in zip(range(start, min(start + 5_000, count)), messages, strict=False):
                    texts.hold(index, str(number), [texts.store(index, text)])


def compare(folder: Path, nightly: bool) -> None:
    settings = Settings(out=str(folder / "report"), state=str(folder / "state"))
    method, clock = chosen_method(settings.match), [time.perf_counter()]

    def lap(stage: str) -> None:
        clock.append(time.perf_counter())
        print(f"{stage}: {clock[-1] - clock[-2]:.0f} s", flush=True)

    with open_index(folder / "state") as index, closing(LocalRunner(settings.read)) as runner:
        if not nightly:
            derived.forget_all(index)
        query = "SELECT holder, id, text_hash, words, language FROM holds JOIN texts ON id = text ORDER BY id"
        documents = [
            Document(
                "docx",
                digest=f"{at:064x}",
                size=40_000,
                name=f"/share/Team {at % 97}/{at % 31}/Document {holder}.docx",
                source="/share",
                modified=1.6e9 + at,
                id=at,
                text_id=text_id,
                text_hash=text_hash,
                words=words,
                language=language,
            )
            for at, (holder, text_id, text_hash, words, language) in enumerate(index.connection.execute(query), 1)
        ]
        lap(f"Listing {len(documents):,} documents")
        matched = match_documents(
            index, runner, documents, settings.match, method, Preferences(), Policy(settings).team.may_quote
        )
        lap(f"Weights, join, differences and containment ({len(matched.pairs):,} pairs)")
        run = Scan(["/share"], time.time(), __version__, {}, method.scale, method.duplicate, method.similar)
        findings = group_matches(run, documents, matched, Preferences(), None)
        lap(f"Groups ({len(findings.groups):,})")
        write_outputs(index, findings, settings)
        lap("Workbook")
        scans.save(index, scans.Scope(("/share",)), findings, matched.corpus_model)
        lap("Storing the findings")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--nightly", action="store_true", help="keep what an earlier run worked out from the texts")
    parser.add_argument("--unwatched", action="store_true", help="compare in this process, as for a profiler")
    arguments = parser.parse_args()
    if not has_index(arguments.folder / "state"):
        generate(arguments.folder / "state", arguments.documents)
    if arguments.unwatched:
        compare(arguments.folder, arguments.nightly)
        return
    cost = measure(sys.executable, "-m", "benchmarks.million", *sys.argv[1:], "--unwatched")
    print(f"{cost.output}In all: {cost.seconds:.0f} s, {cost.megabytes * 1e6 / 2**30:.1f} GiB at the peak")


if __name__ == "__main__":
    main()
