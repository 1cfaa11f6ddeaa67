"""Tasks that misbehave, importable by a worker."""

import os
import signal
import time
from pathlib import Path


def obey(order):
    if order == "hang":
        time.sleep(600)
    elif order == "die":
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    elif order == "grow":
        hoard = b"x" * 600_000_000
        time.sleep(len(hoard))
    elif order == "raise":
        raise ValueError("no good")
    elif order == "print":
        print("noise on the channel", flush=True)
    elif order == "trickle":
        for _ in range(6):
            time.sleep(0.5)
            yield "drop"
    elif isinstance(order, Path) and not order.exists():
        order.touch()
        os._exit(1)
    yield order


def process_facts(_):
    yield os.getpid(), os.nice(0)
