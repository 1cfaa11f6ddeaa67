"""The passages that single-sourcing would save the most words on, with their wording and places."""

from __future__ import annotations

from dedup.findings.pairs import Texts
from dedup.match import passages
from dedup.match.postings import Postings
from dedup.match.space import Derive
from dedup.model.arrays import Flags
from dedup.model.findings import Passage, Place
from dedup.model.tasks import Job
from dedup.stages.vectors import Trimmed
from dedup.text import overlap
from dedup.text.sets import among


def shared_passages(
    trimmed: Trimmed, postings: Postings, different: Flags, texts: Texts, derive: Derive
) -> list[Passage]:
    repeats = passages.repeats(postings, different)
    jobs = [Job((int(it.rows[0]), int(it.rows[-1])), (it.fingerprints.tobytes(),)) for it in repeats]
    worded = [
        (wording.words * (repeat.rows.size - 1), wording, repeat)
        for repeat, wording in zip(repeats, derive(overlap.wording, jobs, overlap.Wording), strict=True)
        if wording and wording.words >= passages.MIN_WORDS
    ]
    worded.sort(key=lambda found: (-found[0], found[1].text))
    listed: list[tuple[Passage, set[int]]] = []
    starts = postings.starts
    for saved, wording, repeat in worded:
        rows = set(repeat.rows.tolist())
        if any(rows <= earlier_rows and wording.text in earlier.text for earlier, earlier_rows in listed):
            continue
        first_words = passages.places(trimmed.corpus, postings, starts, repeat, wording.fingerprint)
        places = [Place(holder, word) for row, word in first_words.items() for holder in texts.holders[row]]
        is_boilerplate = bool(among(repeat.fingerprints, trimmed.boilerplate).mean() > 0.5)
        listed.append((Passage(wording.text, wording.words, places, saved, is_boilerplate), rows))
        if len(listed) == passages.LISTED:
            break
    return [passage for passage, _ in listed]
