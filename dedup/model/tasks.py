"""Work for the workers."""

from __future__ import annotations

from typing import NamedTuple

from dedup.model.documents import Status


class Job(NamedTuple):
    """One or two texts to work something out from."""

    texts: tuple[int, ...]
    arguments: tuple[object, ...] = ()  # plain values: results are cached by them


class Finished(NamedTuple):
    """The last message of a task that ran to its end."""


class Failed(NamedTuple):
    """The last message of a task that hung, exhausted its worker or crashed it."""

    status: Status
    detail: str
