"""Supervised workers on this machine. They start when there is work for them, and stay for the next task."""

import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, Protocol

from msgspec import Struct

from dedup.settings import ReadSettings
from dedup.workers import Task
from dedup.workers.process import WATCH_SECONDS, Worker

_LARGEST_BATCH = 32
_BATCHES_PER_WORKER = 4  # of the work that is left, so that batches shrink and all workers end together
_BATCHES_AHEAD = 4  # per worker, so that none runs dry while the caller commits
_UNREAD_BUNDLES = 32  # workers wait when the parent falls this far behind

Batch = tuple[int, list[Any]]  # the position of its first item, and the items


class Supervised(Protocol):
    """A `Worker`, or a proxy for one on another machine."""

    def work(self, task: Task, items: Sequence[Any]) -> Iterator[tuple[int, Any]]: ...
    def enforce_limits(self) -> None: ...
    def retire(self) -> None: ...
    def close(self) -> None: ...


class LocalTask(Struct, frozen=True):
    """A task that stays on this machine even with a cluster, because its files may be nowhere else."""

    task: Task

    def __call__(self, item: Any) -> Iterator[Any]:
        return self.task(item)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batches(items: Iterable[Any], count: int, workers: int) -> Iterator[Batch]:
    remaining, start = iter(items), 0
    while batch := list(
        islice(remaining, max(1, min(_LARGEST_BATCH, (count - start) // (workers * _BATCHES_PER_WORKER))))
    ):
        yield start, batch
        start += len(batch)


def run_on(workers: Sequence[Supervised], task: Task, pending: Iterator[Batch]) -> Iterator[tuple[int, Any]]:
    """Run batches on the workers, drawing them in the caller's thread just ahead. Stopping early closes the workers."""
    pool, open_batches = _WorkerPool(workers, task), 0
    try:
        while True:
            for batch in islice(pending, _BATCHES_AHEAD * len(workers) - open_batches):
                pool.batches.put(batch)
                open_batches += 1
            if not open_batches:
                break
            while (bundle := pool.next_bundle()) is not None:
                yield from bundle
            open_batches -= 1
    finally:
        pool.stop(at_once=open_batches > 0)
        if open_batches:
            for worker in workers:
                worker.close()


class LocalRunner:
    is_local = True

    def __init__(self, limits: ReadSettings, workers: int | None = None) -> None:
        self._limits, self._size = limits, workers or usable_cores()
        self._workers: list[Worker] = []

    def run(self, task: Task, items: Iterable[Any], count: int) -> Iterator[tuple[int, Any]]:
        self._workers = [worker for worker in self._workers if not worker.is_retired]
        self._workers += [Worker(self._limits) for _ in range(min(self._size, count) - len(self._workers))]
        return run_on(self._workers, task, batches(items, count, self._size))

    def parallel_map(self, function: Callable[[Any, Any], Any], shared: Any, blocks: Sequence[Any]) -> Iterable[Any]:
        """Map in threads, which share the arrays. SciPy's products run outside the interpreter's lock."""
        threads = ThreadPoolExecutor(self._size)
        try:
            return list(threads.map(partial(function, shared), blocks))
        finally:
            threads.shutdown(cancel_futures=True)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._workers = []


class _WorkerPool:
    """A thread per worker to talk to it, and one that watches them all."""

    def __init__(self, workers: Sequence[Supervised], task: Task) -> None:
        self.batches: queue.SimpleQueue[Batch | None] = queue.SimpleQueue()
        self._messages: queue.Queue[list[tuple[int, Any]] | Exception | None] = queue.Queue(_UNREAD_BUNDLES)
        self._workers, self._task, self._stopped = workers, task, threading.Event()
        self._threads = [threading.Thread(target=self._feed, args=(worker,), daemon=True) for worker in workers]
        self._threads.append(threading.Thread(target=self._watch, daemon=True))
        for thread in self._threads:
            thread.start()

    def next_bundle(self) -> list[tuple[int, Any]] | None:
        """Wait for the next bundle of messages. Return None when a batch is done."""
        while True:
            with suppress(queue.Empty):  # on Windows, only a wait with a timeout can be interrupted
                message = self._messages.get(timeout=1)
                break
        if isinstance(message, Exception):
            raise message
        return message

    def stop(self, at_once: bool) -> None:
        self._stopped.set()
        for worker in self._workers:
            self.batches.put(None)
            if at_once:
                worker.retire()
        for thread in self._threads:
            while thread.is_alive():
                with suppress(queue.Empty):
                    while True:
                        self._messages.get_nowait()
                thread.join(WATCH_SECONDS)

    def _feed(self, worker: Supervised) -> None:
        try:
            for start, items in iter(self.batches.get, None):
                # Messages go in bundles: waking the caller for each would cost more than storing it.
                bundle, since = [], time.monotonic()
                for position, message in worker.work(self._task, items):
                    bundle.append((start + position, message))
                    if time.monotonic() - since > WATCH_SECONDS:
                        self._messages.put(bundle)
                        bundle, since = [], time.monotonic()
                self._messages.put(bundle)
                self._messages.put(None)
        except Exception as error:
            self._messages.put(error)

    def _watch(self) -> None:
        while not self._stopped.wait(WATCH_SECONDS):
            for worker in self._workers:
                worker.enforce_limits()
