"""What runs on a Dask worker: it hands batches to supervised processes, and gives their messages back in portions.

Dask lets a task return only once, so a batch with much to say is paused, and later tasks fetch the rest.
"""

import os
import pickle
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from dedup.errors import DedupError
from dedup.files import printable
from dedup.settings import ReadSettings
from dedup.version import __version__
from dedup.workers import Task
from dedup.workers.process import WATCH_SECONDS, Worker

_PORTION_BYTES = 2_000_000
_PORTION_SECONDS = 5  # so that a scan shows progress, and one that is stopped has stored most of what was read
_ABANDONED_SECONDS = 600  # of idleness before a host closes itself, as a killed scan never releases it
_SAMPLES_PER_SOURCE = 5

SampleFiles = dict[str, dict[str, int]]  # by source, a few of its files with their sizes


class HostSetup(NamedTuple):
    """What a scan asks of each Dask worker, also of one that joins later."""

    scan: str
    version: str
    limits: ReadSettings
    samples: SampleFiles


class Portion(NamedTuple):
    messages: list[bytes]
    is_last: bool


class _Paused(NamedTuple):
    worker: Worker
    messages: Iterator[tuple[int, Any]]


class _Host:
    """One scan's processes on this Dask worker."""

    def __init__(self, setup: HostSetup) -> None:
        self.workers: list[Worker] = []
        self.idle: list[Worker] = []
        self.paused: dict[str, _Paused] = {}
        self.used = time.monotonic()
        self.released = threading.Event()
        threading.Thread(target=self._watch, args=(setup.scan,), daemon=True).start()

    def _watch(self, scan: str) -> None:
        while not self.released.wait(WATCH_SECONDS):
            for worker in self.workers:
                worker.enforce_limits()
            if len(self.idle) + len(self.paused) < len(self.workers):
                self.used = time.monotonic()
            elif time.monotonic() - self.used > _ABANDONED_SECONDS:
                release(scan)
        for worker in self.workers:
            worker.close()


_hosts: dict[str, _Host] = {}
_lock = threading.Lock()


def sample_files(sources: Sequence[str]) -> SampleFiles:
    return {source: found for source in sources if (found := dict(islice(_sizes(source), _SAMPLES_PER_SOURCE)))}


def check(setup: HostSetup) -> None:
    check_version("A Dask worker", __version__, setup.version)
    for source, samples in setup.samples.items():
        if not any(_size(path) == size for path, size in samples.items()):  # one is enough: files get edited
            raise DedupError(
                f"A Dask worker does not see the same files in {printable(source)} as this machine. "
                "Mount it at the same path on every worker, and let the worker's account read it."
            )


def check_version(who: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        found = f"dedup {theirs}" if isinstance(theirs, str) else "no dedup"
        raise DedupError(f"{who} has {found}, and this is dedup {ours}. Install the same version everywhere.")


def begin(setup: HostSetup, batch: str, task: Task, items: Sequence[Any]) -> Portion | None:
    with _lock:
        if setup.scan not in _hosts:
            check(setup)
            _hosts[setup.scan] = _Host(setup)
        host = _hosts[setup.scan]
        if not host.idle:
            host.idle.append(Worker(setup.limits))
            host.workers.append(host.idle[-1])
        worker, host.used = host.idle.pop(), time.monotonic()
    return _portion(host, batch, _Paused(worker, worker.work(task, items)))


def resume(scan: str, batch: str) -> Portion | None:
    """Return the next portion of a paused batch, or None if the batch is no longer here."""
    with _lock:
        host = _hosts.get(scan)
        paused = host.paused.pop(batch, None) if host else None
    return _portion(host, batch, paused) if host and paused else None


def release(scan: str) -> None:
    with _lock:
        if host := _hosts.pop(scan, None):
            host.released.set()


def _portion(host: _Host, batch: str, paused: _Paused) -> Portion | None:
    messages, size, began = [], 0, time.monotonic()
    try:
        for message in paused.messages:
            if host.released.is_set():  # the process was killed on purpose, so its failure is not the file's
                return None
            messages.append(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            size += len(messages[-1])
            if size > _PORTION_BYTES or time.monotonic() - began > _PORTION_SECONDS:
                host.paused[batch] = paused
                return Portion(messages, is_last=False)
    except BaseException:
        host.workers.remove(paused.worker)
        paused.worker.close()
        raise
    host.idle.append(paused.worker)
    return None if host.released.is_set() else Portion(messages, is_last=True)


def _sizes(source: str) -> Iterator[tuple[str, int]]:
    inside = (os.path.join(folder, name) for folder, _, names in os.walk(source) for name in names)
    for path in [source] if os.path.isfile(source) else inside:
        if (size := _size(path)) is not None:
            yield path, size


def _size(path: str) -> int | None:
    with suppress(OSError):
        return os.path.getsize(path)
    return None
