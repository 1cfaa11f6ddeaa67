"""A real Dask scheduler and workers on loopback, and tasks for them."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
REPOSITORY = Path(__file__).parents[2]


class Cluster:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        note = folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", "--port", "0", "--scheduler-file", note)
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]

    def have_workers(self, count, prelude=""):
        from distributed import Client

        while len(self.workers) > count:
            self.kill(self.workers[-1].pid)
        flags = [self.address, "--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        self.workers += [self._start("dask_worker", *flags, prelude=prelude) for _ in range(count - len(self.workers))]
        with Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == count)

    def kill(self, pid):
        (worker,) = (worker for worker in self.workers if worker.pid == pid)
        self.workers.remove(worker)
        worker.kill()
        worker.wait()

    def readers(self):
        return [child for worker in self.workers for child in psutil.Process(worker.pid).children()]

    def close(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def _start(self, program, *flags, prelude=""):
        code = f"{prelude}\nfrom distributed.cli.{program} import main\nmain()"
        with (self.folder / "log.txt").open("ab") as log:
            command = [sys.executable, "-c", code, *LOOPBACK, *map(str, flags)]
            return subprocess.Popen(command, cwd=REPOSITORY, stdout=log, stderr=log)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def export(tally):
    """Thirty documents of a megabyte. The tally file shows how far it has got."""
    for number in range(30):
        with tally.open("a") as file:
            file.write(".")
        yield os.getppid(), number, bytes(1_000_000)


def scaled(shared, block):
    """The first Dask worker to get block 3 dies of it."""
    factor, fuse = shared
    if block == 3 and not fuse.exists():
        fuse.write_text(str(os.getpid()))
        os._exit(1)
    return factor * block
