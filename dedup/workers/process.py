"""One worker process as its parent sees it, with a deadline and a memory cap."""

import contextlib
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

import psutil

from dedup.errors import DedupError
from dedup.model.documents import Status
from dedup.model.tasks import Failed, Finished
from dedup.settings import MEGABYTE, ReadSettings
from dedup.workers import Task

WATCH_SECONDS = 0.1  # between calls of `enforce_limits`
_START = "import sys; sys.path[:] = sys.argv[1:]; from dedup.workers.child import main; main()"
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_GONE = (EOFError, OSError, ValueError, pickle.UnpicklingError)


class Worker:
    """A supervised process. One thread calls `work`, and another calls `enforce_limits` now and then."""

    def __init__(self, limits: ReadSettings) -> None:
        self._limits = limits
        self._process: subprocess.Popen[bytes] | None = None
        self._waiting_since: float | None = None
        self._limit_failure: Failed | None = None
        self.is_retired = False

    def work(self, task: Task, items: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """Yield each item's position and messages. An item that kills the process fails; a new one does the rest."""
        done, retried = 0, -1
        while done < len(items) and not self.is_retired:
            process, mid_item = self._ensure_process(), False
            assert process.stdin and process.stdout
            request = pickle.dumps((task, items[done:]), pickle.HIGHEST_PROTOCOL)
            try:
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                while done < len(items):
                    self._waiting_since = time.monotonic()
                    message = pickle.load(process.stdout)
                    self._waiting_since = None
                    yield done, message
                    mid_item = not isinstance(message, Finished | Failed)
                    done += not mid_item
            except _GONE:
                failure, code = self._limit_failure, self._reap()
                # The system may have killed the process for reasons of its own, so a crash gets a second try.
                if failure is None and retried != done and not mid_item:
                    retried = done
                    continue
                crash = f"It crashed the program that reads it (exit code {code}). Open it and save it again."
                yield done, failure or Failed(Status.CORRUPT, crash)
                done += 1

    def enforce_limits(self) -> None:
        """Kill the process if it is over a limit. Each message restarts the clock, so exports are timed by document."""
        process, since, limits = self._process, self._waiting_since, self._limits
        if process is None or since is None:
            return
        if time.monotonic() - since > limits.seconds:
            detail = f"Reading it took over {limits.seconds:g} seconds. Save it again, or raise read.seconds."
            self._limit_failure = Failed(Status.TIMED_OUT, detail)
        elif _memory(process.pid) > limits.memory_mb * MEGABYTE:
            detail = f"Reading it took over {limits.memory_mb:g} MB of memory. Split it, or raise read.memory_mb."
            self._limit_failure = Failed(Status.TOO_LARGE, detail)
        else:
            return
        kill_with_children(process)

    def retire(self) -> None:
        """End the process for good. This is safe while another thread is in `work`, which then returns."""
        self.is_retired = True
        if process := self._process:
            kill_with_children(process)

    def close(self) -> None:
        self.retire()
        self._reap()

    def _ensure_process(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self._process = process = subprocess.Popen(
                [sys.executable, "-c", _START, *(entry or os.getcwd() for entry in sys.path)],
                bufsize=1 << 16,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ONE_THREAD,
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )
            assert process.stdout
            try:
                pickle.load(process.stdout)
            except _GONE:
                code = self._reap()
                raise DedupError(f"A worker process could not start (exit code {code}). Reinstall dedup.") from None
        return self._process

    def _reap(self) -> int | None:
        process, self._process, self._waiting_since, self._limit_failure = self._process, None, None, None
        if process is None:
            return None
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        kill_with_children(process)
        for pipe in (process.stdin, process.stdout):
            with contextlib.suppress(OSError):
                assert pipe
                pipe.close()
        return process.wait()


def _process_tree(pid: int) -> list[psutil.Process]:
    """Return the process and the programs that it started, such as Tesseract."""
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def _memory(pid: int) -> int:
    with contextlib.suppress(psutil.Error):
        # On Windows, a virtual environment's python.exe only starts the real one.
        members = _process_tree(pid) if sys.platform == "win32" else [psutil.Process(pid)]
        return sum(member.memory_info().rss for member in members)
    return 0


def kill_with_children(process: subprocess.Popen[bytes]) -> None:
    for member in _process_tree(process.pid) if process.poll() is None else []:
        with contextlib.suppress(psutil.Error):
            member.kill()
