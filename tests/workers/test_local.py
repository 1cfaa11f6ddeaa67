import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from dedup.model.documents import Status
from dedup.model.tasks import Failed, Finished
from dedup.settings import ReadSettings
from dedup.workers.local import LocalRunner
from tests.workers.tasks import obey, process_facts


def outcomes(items, workers=1, task=obey, **limits):
    found = [[] for _ in items]
    with closing(LocalRunner(ReadSettings(**limits), workers)) as runner:
        for position, message in runner.run(task, items, len(items)):
            found[position].append(message)
    return found


def test_every_item_gives_its_messages_once():
    assert outcomes(list(range(500)), workers=3) == [[n, Finished()] for n in range(500)]


@pytest.mark.parametrize(
    "order, limits, status, cause",
    [
        ("hang", {"seconds": 2}, Status.TIMED_OUT, "over 2 seconds"),
        ("die", {}, Status.CORRUPT, "crashed"),
        ("grow", {"memory_mb": 300}, Status.TOO_LARGE, "300 MB"),
        ("raise", {}, Status.CORRUPT, "no good"),
    ],
)
def test_a_bad_item_fails_alone(order, limits, status, cause):
    before, (failure,), *after = outcomes([0, order, *range(20)], **limits)
    assert isinstance(failure, Failed) and failure.status is status and cause in failure.detail
    assert [before, *after] == [[n, Finished()] for n in (0, *range(20))]


def test_a_worker_that_dies_by_chance_costs_nothing(tmp_path):
    assert outcomes([tmp_path / "died once"]) == [[tmp_path / "died once", Finished()]]


def test_what_a_library_prints_does_not_reach_the_channel():
    assert outcomes(["print"]) == [["print", Finished()]]


def test_the_time_limit_is_per_document():
    assert outcomes(["trickle"], seconds=2)[0][-1] == Finished()


@pytest.mark.skipif(sys.platform == "win32", reason="os.nice")
def test_workers_run_at_low_priority_and_end_with_the_runner():
    (((pid, niceness), _),) = outcomes([0], task=process_facts)
    assert niceness == min(os.nice(0) + 10, 19)
    assert not psutil.pid_exists(pid)


def test_leaving_a_run_early_ends_a_worker_that_hangs():
    with closing(LocalRunner(ReadSettings(), 2)) as runner:
        messages = runner.run(obey, ["hang", 1], 2)
        assert next(messages) == (1, 1)
        messages.close()
        assert list(runner.run(obey, [2], 1)) == [(0, 2), (0, Finished())]


def test_a_worker_ends_when_its_parent_is_killed():
    program = (
        "from dedup.workers.local import *; from tests.workers.tasks import obey\n"
        "for _ in LocalRunner(ReadSettings(), 1).run(obey, [0, 'hang'], 2): print(flush=True)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program],
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as parent:
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children()
        parent.kill()
    alive = psutil.wait_procs(workers, timeout=5)[1]
    assert workers and all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
