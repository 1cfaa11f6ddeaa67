"""Choosing who does the work."""

from __future__ import annotations

from contextlib import AbstractContextManager, closing

from dedup.settings import Settings
from dedup.workers import Runner
from dedup.workers.local import LocalRunner


def runner_for(settings: Settings) -> AbstractContextManager[Runner]:
    return closing(LocalRunner(settings.read, settings.workers))
