"""A runner for a Dask cluster whose workers see the same paths as this machine."""

from __future__ import annotations

import asyncio
import logging
import pickle
import pkgutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from dedup.errors import DedupError, UsageError
from dedup.model.tasks import Failed, Finished
from dedup.settings import ReadSettings
from dedup.version import __version__
from dedup.workers import Task, cluster_host
from dedup.workers.cluster_host import HostSetup, Portion
from dedup.workers.local import LocalRunner, LocalTask, batches, run_on

_BATCHES_PER_THREAD = 2  # one at work, and one on its way
_ATTEMPTS = 4  # at work that keeps getting lost with its worker
_POLL_SECONDS = 1
_KEEPS_LOSING = "The Dask cluster keeps losing its workers. See their logs, give them more memory, and scan again."


class _LostError(Exception):
    """The work went down with its worker, and can be given to another."""


class ClusterRunner:
    """A runner that connects only when there is work for the cluster, so commands on single files do not need it."""

    is_local = False

    def __init__(self, address: str, limits: ReadSettings, sources: Sequence[str], local: LocalRunner) -> None:
        self._address, self._limits, self._sources, self._local = address, limits, sources, local
        self._connected: _DaskClient | None = None
        self._sent: tuple[Any, Any] | None = None  # the last shared arrays, and Dask's handle on them

    def run(self, task: Task, items: Iterable[Any], count: int) -> Iterator[tuple[int, Any]]:
        if isinstance(task, LocalTask):
            return self._local.run(task, items, count)
        threads = sum(self._cluster.workers().values())
        proxies = [_RemoteWorker(self._cluster) for _ in range(min(_BATCHES_PER_THREAD * threads, count))]
        return run_on(proxies, task, batches(items, count, threads))

    def parallel_map(self, function: Callable[[Any, Any], Any], shared: Any, blocks: Sequence[Any]) -> Iterable[Any]:
        cluster, results = self._cluster, list[Any]()
        for _ in range(_ATTEMPTS):
            try:
                if self._sent is None or self._sent[0] is not shared:
                    self._sent = shared, cluster.broadcast(shared)
                calls = (partial(_on_block, function, block) for block in blocks[len(results) :])
                for future in [cluster.submit(call, self._sent[1]) for call in calls]:
                    results.append(cluster.result(future))
                return results
            except _LostError:  # the last worker that held the arrays is gone
                self._sent = None
        raise DedupError(_KEEPS_LOSING)

    def close(self) -> None:
        self._local.close()
        self._sent = None
        if self._connected:
            self._connected.close()

    @property
    def _cluster(self) -> _DaskClient:
        if self._connected is None:
            setup = HostSetup(uuid4().hex, __version__, self._limits, cluster_host.sample_files(self._sources))
            self._connected = _DaskClient(self._address, setup)
            self._connected.check_workers()
        return self._connected


class _DaskClient:
    """Dask's client, with its failures told apart: work that is lost, and a cluster that is of no use."""

    def __init__(self, address: str, setup: HostSetup) -> None:
        import dask.config
        import distributed

        self.setup, self._address = setup, address
        self._connect_timeout = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        self._lost = (CancelledError, distributed.KilledWorker, OSError)
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its tracebacks would bury our one line
        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has an event loop already
                thread.submit(asyncio.run, _probe(address)).result()
            self._client: Any = distributed.Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except OSError as error:
            raise DedupError(
                f"Cannot reach the Dask scheduler at {address} ({error.__cause__ or error}). Check the address, that "
                "the scheduler is running, and for tls:// the certificates in Dask's configuration."
            ) from error
        except (ValueError, TypeError, RuntimeError) as error:
            raise UsageError(
                f"The scheduler {address} cannot be used: {error}. Write it as tls://HOST:PORT, with the certificates "
                "in Dask's configuration, or as tcp://HOST:PORT."
            ) from error

    def workers(self) -> dict[str, int]:
        """Return each worker's number of threads, by address. Wait for workers that are starting or restarting."""
        deadline = time.monotonic() + self._connect_timeout
        while not (threads := self._threads()):
            if time.monotonic() > deadline:
                raise DedupError(
                    f"The Dask scheduler at {self._address} has no workers. Start some with `dask worker`, and scan "
                    "again: the work done so far is kept."
                )
            time.sleep(_POLL_SECONDS)
        return threads

    def check_workers(self) -> None:
        """Check versions and mounts. The first call uses only the standard library, in case a worker lacks dedup."""
        self.workers()
        which_version = partial(pkgutil.resolve_name, "dedup.version:__version__")
        for version in self._ask_all(which_version):
            cluster_host.check_version("A Dask worker", version, __version__)
        try:
            version = self._client.run_on_scheduler(which_version)  # it unpacks the tasks too
        except ImportError:
            version = None
        cluster_host.check_version("The Dask scheduler", version, __version__)
        for answer in self._ask_all(partial(cluster_host.check, self.setup)):
            if isinstance(answer, DedupError):
                raise answer

    def submit(self, call: Callable[..., Any], *futures: Any, worker: str | None = None) -> Any:
        """Submit a call. Pass a partial, so that Dask takes none of its arguments for a key or a task of its own."""
        self._threads()  # Dask would queue it silently for a scheduler that is gone
        return self._client.submit(call, *futures, key=f"dedup-{uuid4()}", workers=worker)

    def result(self, future: Any, worker: str | None = None, wanted: Callable[[], bool] = lambda: True) -> Any:
        """Poll for a result, since Dask would wait for ever for a worker that has gone, or where there is none."""
        while wanted():
            try:
                return future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                workers = self.workers()
                if worker and worker not in workers:
                    break
            except self._lost:
                break
        raise _LostError

    def broadcast(self, shared: Any) -> Any:
        self.workers()
        try:
            return self._client.scatter([shared], broadcast=True, hash=False)[0]
        except self._lost as error:
            raise _LostError from error

    def close(self) -> None:
        with suppress(DedupError, *self._lost):
            self._threads()
            self._ask_all(partial(cluster_host.release, self.setup.scan))
        self._client.close()

    def _ask_all(self, question: Callable[[], Any]) -> list[Any]:
        """Call a function on every worker, and return the answers of those that did not die meanwhile."""
        answers = self._client.run(question, on_error="return").values()
        return [answer for answer in answers if not isinstance(answer, OSError)]

    def _threads(self) -> dict[str, int]:
        if self._client.status == "running":
            with suppress(*self._lost):
                return dict(self._client.nthreads())
        raise DedupError(
            f"The Dask scheduler at {self._address} has gone. Start it, and scan again: the work done so far is kept."
        )


class _RemoteWorker:
    """A proxy for a supervised process somewhere on the cluster."""

    def __init__(self, cluster: _DaskClient) -> None:
        self._cluster, self._retired = cluster, threading.Event()

    def work(self, task: Task, items: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """Yield each item's messages. A lost item starts again elsewhere, and those already yielded are skipped."""
        done = given = losses = 0
        while done < len(items) and not self._retired.is_set():
            repeats = given
            try:
                for message in self._messages(task, items[done:]):
                    is_end = isinstance(message, Finished | Failed)
                    if repeats and not is_end:
                        repeats -= 1
                        continue
                    yield done, message
                    done, given, repeats, losses = done + is_end, 0 if is_end else given + 1, 0, 0
            except _LostError:
                losses += 1
                if losses == _ATTEMPTS:
                    raise DedupError(_KEEPS_LOSING) from None

    def enforce_limits(self) -> None:
        """Do nothing: the Dask worker that runs the process enforces its limits."""

    def retire(self) -> None:
        self._retired.set()

    close = retire

    def _messages(self, task: Task, items: Sequence[Any]) -> Iterator[Any]:
        cluster, batch, worker = self._cluster, uuid4().hex, None
        call = partial(cluster_host.begin, cluster.setup, batch, task, items)
        while True:
            future = cluster.submit(partial(_with_address, call), worker=worker)
            portion, worker = cluster.result(future, worker, lambda: not self._retired.is_set())
            if portion is None:
                raise _LostError
            yield from (pickle.loads(message)[1] for message in portion.messages)
            if portion.is_last:
                return
            call = partial(cluster_host.resume, cluster.setup.scan, batch)


async def _probe(address: str) -> None:
    """Try to connect first: a client that fails to start cannot be closed, and ends the program with a traceback."""
    from distributed.comm.core import connect
    from distributed.security import Security

    arguments = Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    await (await connect(address, **arguments)).close()  # type: ignore[no-untyped-call]


def _with_address(call: Callable[[], Portion | None]) -> tuple[Portion | None, str]:
    from distributed import get_worker

    return call(), get_worker().address


def _on_block(function: Callable[[Any, Any], Any], block: Any, shared: Any) -> Any:
    return function(shared, block)
