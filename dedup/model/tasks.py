"""Tasks for the worker processes, and the messages that end them."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from dedup.model.documents import Status

Result = TypeVar("Result")


class Job(NamedTuple):
    """The input of a cached task: the ids of one or two texts, and further arguments."""

    texts: tuple[int, ...]
    arguments: tuple[object, ...] = ()  # plain values: results are cached by them


class Finished(NamedTuple):
    """The last message of a task that ran to its end."""


class Failed(NamedTuple):
    """The last message of a task that hung, exhausted its worker or crashed it."""

    status: Status
    detail: str


class CachedTask(NamedTuple, Generic[Result]):
    """A function of one or two texts, whose results the index keeps."""

    name: str  # the results are stored under it, so a new name needs a migration
    function: Callable[..., Result]  # is given the job's texts, and then its arguments
    result_type: type[Result]
    version: int = 1  # raise it when a result would come out differently
    with_notes: bool = False  # it is given the speaker notes too, which matching leaves out
