"""Taking a step with a record in the journal, and settling (finishing or rolling back) an interrupted one."""

import getpass
import hashlib
import secrets
import time
from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from dedup.actions import file_moves
from dedup.actions.file_moves import exists, has_digest, on_disk
from dedup.actions.journal import End, Journal, Step, StepKind
from dedup.actions.plan import RefusedError
from dedup.files import printable


class UnsafeMoveError(RefusedError):
    """A failed move whose file is not back in its place with its bytes. No further move is tried."""


def take(journal: Journal, step: Step, action: Callable[[str], object]) -> None:
    """Journal a step and run its action, which gets a token for temporary files and must change nothing if it fails."""
    step = replace(step, token=secrets.token_hex(8), account=account(), at=time.time())
    journal.add(step)
    try:
        action(step.token)
    except (OSError, RefusedError):
        # A move that could not even be rolled back must stay on record, so that undo finds the file.
        stranded = step.kind is StepKind.MOVE and not exists(step.origin)
        journal.add(End(stranded and _clean_up(step)))
        raise
    journal.add(End(True))


def move(journal: Journal, step: Step, confirm: Callable[[], None] = lambda: None) -> None:
    _check_free(step.path)
    origin, target = on_disk(step.origin), on_disk(step.path)
    try:
        take(journal, step, lambda token: file_moves.move(origin, target, step.digest, token, confirm))
    except (OSError, RefusedError) as error:
        if _has_bytes(step.origin, step.digest):
            raise
        raise UnsafeMoveError(f"{reason_for(error)} {_whereabouts(step)}") from error


def copy(journal: Journal, step: Step) -> None:
    """Take a move step, but leave the original where it is."""
    _check_free(step.path)
    take(journal, step, lambda token: file_moves.copy_new(on_disk(step.origin), on_disk(step.path), step.digest, token))


def create(journal: Journal, step: Step, content: bytes, mode: int, secret: bool = False) -> None:
    _check_free(step.path)
    step = replace(step, digest=hashlib.sha256(content).hexdigest())
    take(journal, step, lambda token: file_moves.create(on_disk(step.path), content, mode, token, secret))


def settle(journal: Journal) -> None:
    """Finish or roll back the step in which the process died, if there is one."""
    if journal.open_step:
        journal.add(End(_clean_up(journal.open_step)))


def reason_for(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error)
    return f"{error.strerror or error}. Check free space, this account's rights, and that nobody has the file open."


@cache
def account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def _has_bytes(path: str, digest: str) -> bool:
    try:
        return has_digest(on_disk(path), digest)
    except OSError:
        return False


def _whereabouts(step: Step) -> str:
    """Say where the file of a failed move is, claiming only what has just been checked."""
    if _has_bytes(step.path, step.digest):
        return f"It is now at {printable(step.path)}."
    if exists(step.origin):
        return "The file under its name does not have the bytes that it had: open it, and any numbered copy beside it."
    return f"It could not be read in its place or at {printable(step.path)}: look in both."


def _clean_up(step: Step) -> bool:
    """Clean up after an interrupted step, and tell whether it took effect."""
    if step.kind is StepKind.REHEARSAL:
        file_moves.clear_scratch(on_disk(step.origin), on_disk(step.path), step.token)
        return False
    if step.kind is StepKind.MOVE:
        return file_moves.settle_move(on_disk(step.origin), on_disk(step.path), step.digest, step.token)
    if step.undoes is not None:
        return not exists(step.path)
    return file_moves.settle_creation(on_disk(step.path), step.token)


def _check_free(path: str) -> None:
    if exists(path):
        raise RefusedError("Another file is in its place, and nothing is ever overwritten. Rename that one first.")
