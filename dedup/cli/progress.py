"""Progress on standard error: bars on a terminal, plain lines for a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from dedup.model.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_LOG_SECONDS = 30


@contextmanager
def progress_display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _LogProgress()
        return
    from rich import console, progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description:<18}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeRemainingColumn(compact=True),
    )
    stderr = console.Console(stderr=True)
    with progress.Progress(*columns, console=stderr, transient=True, refresh_per_second=5) as bars:
        yield _BarProgress(bars)


class _LogProgress(Progress):
    def begin(self, activity: str, total: int | None = None) -> None:
        self._activity, self._total = activity, total
        self._log("" if total is None else f": {total:,}")

    def reach(self, done: int) -> None:
        if time.monotonic() - self._logged > _LOG_SECONDS:
            self._log(f": {_count(done, self._total)}")

    def _log(self, detail: str) -> None:
        self._logged = time.monotonic()
        click.echo(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {self._activity}{detail}", err=True)


class _BarProgress(Progress):
    def __init__(self, bars: rich.progress.Progress) -> None:
        self._bars = bars

    def begin(self, activity: str, total: int | None = None) -> None:
        for task in self._bars.task_ids:
            self._bars.remove_task(task)
        self._task, self._total = self._bars.add_task(activity, total=total, count=""), total

    def reach(self, done: int) -> None:
        self._bars.update(self._task, completed=done, count=_count(done, self._total))


def _count(done: int, total: int | None) -> str:
    return f"{done:,}" if total is None else f"{done:,} of {total:,}"
