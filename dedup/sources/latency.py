"""Making many file calls quickly, whether they take microseconds or wait for a network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SLOW_SECONDS = 0.0002  # a local call takes a few microseconds, one to a file server several hundred
_SLOW_IN_A_ROW = 3  # one slow call may be the scheduler's doing
_BLOCK = 2000
_THREADS = 32


def call_each(call: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results, in order. Threads would slow fast calls down, so they take over only where calls prove slow."""
    results: list[Result] = []
    for start in range(0, len(items), _BLOCK):
        slow, before = 0, perf_counter()
        for item in items[start : start + _BLOCK]:
            results.append(call(item))
            now = perf_counter()
            slow = slow + 1 if now - before > _SLOW_SECONDS else 0
            before = now
            if slow == _SLOW_IN_A_ROW:
                results += _concurrently(call, items[len(results) : start + _BLOCK])
                break
    return results


def _concurrently(call: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(call, items))
