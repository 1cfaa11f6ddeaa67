"""Making many file calls quickly, whether they take microseconds or wait for a network."""

from collections.abc import Callable, Sequence
from time import perf_counter, thread_time
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_WAIT_SECONDS = 0.0001  # a cached local call does not wait at all, and one to a file server several times this
_WAITS_IN_A_ROW = 3  # a single wait may be the scheduler's doing
_UNTIMED = 15  # calls after each fast one, since reading the clocks costs as much as a local call
_BLOCK = 2000  # calls after which the choice of threads is made afresh
_THREADS = 32


def call_each(call: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Map `call` over the items in order. Threads slow fast calls down, so they take over only where calls wait."""
    results: list[Result] = []
    for start in range(0, len(items), _BLOCK):
        end, waits = min(start + _BLOCK, len(items)), 0
        while len(results) < end and waits < _WAITS_IN_A_ROW:
            began, worked = perf_counter(), thread_time()
            results.append(call(items[len(results)]))
            waited = perf_counter() - began - (thread_time() - worked)
            waits = waits + 1 if waited > _WAIT_SECONDS else 0
            if not waits:
                results += map(call, items[len(results) : min(len(results) + _UNTIMED, end)])
        if len(results) < end:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(_THREADS) as threads:
                results += threads.map(call, items[len(results) : end])
    return results
