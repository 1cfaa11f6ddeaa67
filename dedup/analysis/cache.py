"""Cached results of tasks on stored texts. Missing ones are computed here, or in the workers if they are much work."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import msgspec
import xxhash

from dedup.findings.linking import Partition
from dedup.index import Index, derived, texts
from dedup.match.scorer import Compute
from dedup.model.tasks import CachedTask, Job, Result
from dedup.text.marks import matched_part
from dedup.text.packing import unpack, unpacked_size
from dedup.workers import Runner

_FEW = 100  # jobs that take less time than starting a worker
_LONG = 2_000_000  # bytes of text, from which a job needs a worker's limits on time and memory
_STORE_EVERY = 2_000  # results


class ResultCache:
    """The result cache. `unsaved` has packed texts not in the index, by negative id; with any, nothing is stored."""

    def __init__(self, index: Index | None, runner: Runner, unsaved: Mapping[int, bytes] | None = None) -> None:
        self._index, self._runner, self._unsaved = index, runner, unsaved or {}

    def __call__(self, task: CachedTask[Result], jobs: Sequence[Job]) -> list[Result | None]:
        """Return the task's result for each job, or None where it ran over the limits."""
        topic, index = task.name, self._index
        keys = [_key(job, task.version) for job in jobs]
        results = [derived.lookup(index, topic, key) if index else None for key in keys]
        missing = _related_together([at for at, result in enumerate(results) if result is None], jobs)
        fresh: list[tuple[derived.Key, bytes]] = []
        for position, result in self._compute(task, [jobs[at] for at in missing]):
            if isinstance(result, bytes):
                results[missing[position]] = result
                fresh.append((keys[missing[position]], result))
            if len(fresh) >= _STORE_EVERY:
                self._store(topic, fresh)
        self._store(topic, fresh)
        decode = msgspec.msgpack.Decoder(task.result_type).decode
        return [None if result is None else decode(result) for result in results]

    def by_row(self, text_ids: Sequence[int]) -> Compute:
        """Return this cache for jobs that name texts by their position in `text_ids`."""
        return lambda task, jobs: self(
            task, [Job(tuple([text_ids[row] for row in job.texts]), job.arguments) for job in jobs]
        )

    def _compute(self, cached: CachedTask[Any], jobs: list[Job]) -> Iterator[tuple[int, Any]]:
        task = partial(_apply, cached.function, cached.with_notes)
        items = (([self._packed_text(text_id) for text_id in job.texts], job.arguments) for job in jobs)
        sizes = (unpacked_size(self._packed_text(text_id)) for job in jobs for text_id in job.texts)
        if len(jobs) > _FEW or any(size > _LONG for size in sizes):
            return self._runner.run(task, items, len(jobs))
        return enumerate(next(task(item)) for item in items)

    def _packed_text(self, text_id: int) -> bytes:
        return texts.packed_text(self._index, text_id) if self._index and text_id > 0 else self._unsaved[text_id]

    def _store(self, topic: str, fresh: list[tuple[derived.Key, bytes]]) -> None:
        if fresh and self._index and not self._unsaved:
            derived.keep(self._index, topic, fresh)
        fresh.clear()


def _related_together(positions: list[int], jobs: Sequence[Job]) -> list[int]:
    """Put the jobs on one set of texts in a row, since a worker keeps only the last few texts split."""
    related = Partition(text for at in positions for text in jobs[at].texts)
    for at in positions:
        related.join(jobs[at].texts[0], jobs[at].texts[-1])
    return sorted(positions, key=lambda at: related.root(jobs[at].texts[0]))


def _key(job: Job, version: int) -> derived.Key:
    basis = xxhash.xxh3_64_digest(msgspec.msgpack.encode(job.arguments), version)
    return derived.Key(job.texts[0], job.texts[1] if len(job.texts) > 1 else 0, basis)


def _apply(
    function: Callable[..., Any], with_notes: bool, item: tuple[list[bytes], tuple[object, ...]]
) -> Iterator[bytes]:
    packed, arguments = item
    whole = map(unpack, packed)
    yield msgspec.msgpack.encode(function(*(whole if with_notes else map(matched_part, whole)), *arguments))
