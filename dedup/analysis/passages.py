"""The passages that single-sourcing would save the most words on, with their wording and places."""

from collections.abc import Callable
from functools import cache

from dedup.findings.pairs import DistinctTexts
from dedup.match import passages
from dedup.match.corpus import Corpus
from dedup.match.postings import Postings
from dedup.match.scorer import Compute
from dedup.model.arrays import Flags
from dedup.model.findings import Passage, PassageLocation
from dedup.model.tasks import Job
from dedup.text import overlap


def shared_passages(
    corpus: Corpus,
    postings: Postings,
    different: Flags,
    texts: DistinctTexts,
    compute: Compute,
    is_quotable: Callable[[int], bool],
    boilerplate_documents: int,
) -> list[Passage]:
    """List the passages, each quoted from one of its texts: where possible, one that the team's report may quote."""
    repeats = passages.repeats(postings, different)
    quotable = cache(lambda row: any(map(is_quotable, texts.holders[row])))
    sides = [_source_and_other(repeat.rows.tolist(), quotable) for repeat in repeats]
    jobs = [Job(rows, (repeat.fingerprints.tobytes(),)) for rows, repeat in zip(sides, repeats, strict=True)]
    worded = [
        (wording.words * (repeat.rows.size - 1), wording, repeat, source)
        for repeat, (source, _), wording in zip(repeats, sides, compute(overlap.WORDING, jobs), strict=True)
        if wording and wording.words >= passages.MIN_PASSAGE_WORDS
    ]
    worded.sort(key=lambda found: (-found[0], found[1].text))
    listed: list[tuple[Passage, set[int]]] = []
    starts = postings.starts
    for saved, wording, repeat, source in worded:
        rows = set(repeat.rows.tolist())
        if any(rows <= earlier_rows and wording.text in earlier.text for earlier, earlier_rows in listed):
            continue
        first_words = passages.places(corpus, postings, starts, repeat, wording.fingerprint)
        places = [
            PassageLocation(holder, word, row == source)
            for row, word in first_words.items()
            for holder in texts.holders[row]
        ]
        is_boilerplate = len(rows) >= boilerplate_documents
        listed.append((Passage(wording.text, wording.words, places, saved, is_boilerplate), rows))
        if len(listed) == passages.LISTED:
            break
    return [passage for passage, _ in listed]


def _source_and_other(rows: list[int], is_quotable: Callable[[int], bool]) -> tuple[int, int]:
    source = next(filter(is_quotable, rows), rows[0])
    return source, rows[0] if source == rows[-1] else rows[-1]
