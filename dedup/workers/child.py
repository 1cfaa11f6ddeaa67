"""A worker process: batches come in on standard input, and messages go out on standard output.

It is started as a program of its own on every system, so it inherits nothing and never imports the caller's script.
"""

import contextlib
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import Any, BinaryIO

from dedup.model.documents import Status
from dedup.model.tasks import Failed, Finished

_NICENESS = 10
_FLUSH_SECONDS = 0.05
_BUFFER_BYTES = 1 << 16


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    if sys.platform != "win32":  # there, the parent sets the priority
        with contextlib.suppress(OSError):
            os.nice(_NICENESS)
    # Libraries print, and child programs read. Neither may touch the two channels.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", _BUFFER_BYTES)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    gc.set_threshold(20_000)
    batches: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, batches), daemon=True).start()
    _send(replies, Finished())
    while True:
        task, items = pickle.loads(batches.get())
        for item in items:
            _work(task, item, replies)


def _listen(requests: BinaryIO, batches: queue.SimpleQueue[bytes]) -> None:
    """Queue the parent's batches, and end the process once the parent is gone, even in the middle of a task."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            batches.put(pickle.load(requests))
    os._exit(0)


def _work(task: Any, item: Any, replies: BinaryIO) -> None:
    flushed = time.monotonic()
    try:
        for message in task(item):
            replies.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            if time.monotonic() - flushed > _FLUSH_SECONDS:  # each flush wakes the parent, at a cost
                replies.flush()
                flushed = time.monotonic()
    except MemoryError:
        _send(replies, Failed(Status.TOO_LARGE, "Reading it ran out of memory. Split the file, or exclude it."))
    except Exception as error:
        detail = f"Reading it failed ({type(error).__name__}: {str(error)[:200]}). Open it and save it again."
        _send(replies, Failed(Status.CORRUPT, detail))
    else:
        _send(replies, Finished())


def _send(replies: BinaryIO, message: object) -> None:
    replies.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    replies.flush()
