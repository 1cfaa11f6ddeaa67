"""Supervised processes that run tasks, on this machine or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol

Task = Callable[[Any], Iterator[Any]]


class Runner(Protocol):
    def run(self, task: Task, items: Iterable[Any], count: int) -> Iterator[tuple[int, Any]]:
        """Run a picklable generator function on each of `count` items, within the limits on time and memory.

        Yield each of its messages with the item's position, and `Finished` or `Failed` after each item.
        """

    def parallel_map(self, function: Callable[[Any, Any], Any], shared: Any, blocks: Sequence[Any]) -> Iterable[Any]:
        """Return `function(shared, block)` for each block, in order. Unsupervised, so only for our own array work."""

    @property
    def is_local(self) -> bool:
        """Tell whether the workers run on this machine, and so can open the index."""

    def close(self) -> None: ...
