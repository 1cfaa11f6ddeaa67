import shutil
import socket
import time
from contextlib import closing

import pytest

from dedup import pipeline
from dedup.errors import DedupError, UsageError
from dedup.model.documents import Status
from dedup.model.progress import Progress
from dedup.model.tasks import Failed, Finished
from dedup.settings import ReadSettings, Settings
from dedup.workers import cluster_host
from dedup.workers.runners import runner_for
from tests.prose import prose
from tests.sources.web.server import Site, page
from tests.workers.dask_cluster import Cluster, export, scaled, wait_until
from tests.workers.tasks import obey, process_facts

dask = pytest.importorskip("dask")
pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("dask"))) as cluster:
        yield cluster


@pytest.fixture
def impatient():
    with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        yield


def runner_on(cluster, **limits):
    return runner_for(Settings(scheduler=cluster.address, read=ReadSettings(**limits)))


class Assassin(Progress):
    """Kills a worker once some files have been read, and others have not."""

    def __init__(self, cluster):
        self.cluster, self.total = cluster, None

    def begin(self, activity, total=None):
        self.total = total

    def reach(self, done):
        if self.total and done < self.total and len(self.cluster.workers) == 2:
            self.cluster.kill(self.cluster.workers[0].pid)


def test_a_scan_that_loses_a_worker_gives_the_same_report_as_a_local_one(cluster, drive, monkeypatch):
    monkeypatch.setattr(
        "dedup.ingest.file_reader._COMMIT_MESSAGES", 30
    )  # progress comes early, however fast the machine
    cluster.have_workers(2)
    for number in range(150):
        drive.put(f"{number}.txt", prose(number // 2) + "\nOne more line." * (number % 4 == 1))
    drive.put("broken.docx", b"PK\3\4 and no more")
    drive.scan(export=["csv"])
    places = {"out": str(drive.home / "out"), "state": str(drive.home / "state")}
    settings = Settings((str(drive.root),), export=("csv",), scheduler=cluster.address, **places)
    assert len(pipeline.scan(settings, Assassin(cluster)).written.findings.pairs) == 75
    assert len(cluster.workers) == 1
    for name in ("documents.csv", "pairs.csv", "review.csv"):
        assert (drive.home / "out" / name).read_text("utf-8") == drive.report.with_name(name).read_text("utf-8")


def test_a_later_scan_finds_a_new_copy_of_a_file_that_was_read_before(cluster, drive):
    cluster.have_workers(1)
    original = drive.put("a.txt", prose(1))
    drive.scan(scheduler=cluster.address)
    shutil.copy(original, drive.root / "b.txt")
    assert drive.relations(drive.scan(scheduler=cluster.address)) == {("a.txt", "b.txt"): "identical"}


def test_files_that_crash_or_hang_their_reader_fail_alone(cluster):
    cluster.have_workers(1)
    with runner_on(cluster, seconds=3) as runner:
        messages = list(runner.run(obey, ["die", "hang", "fine"], 3))
    failed = {at: message.status for at, message in messages if isinstance(message, Failed)}
    assert failed == {0: Status.CORRUPT, 1: Status.TIMED_OUT} and (2, "fine") in messages
    assert cluster.workers[0].poll() is None


def test_the_reading_process_is_reused_and_ends_with_the_scan(cluster):
    cluster.have_workers(1)
    with runner_on(cluster) as runner:
        messages = [message for _, message in runner.run(process_facts, range(40), 40)]
    assert len({message[0] for message in messages if not isinstance(message, Finished)}) == 1
    wait_until(lambda: not cluster.readers())


def test_a_large_export_comes_in_portions_and_each_document_once_though_its_worker_dies(cluster, tmp_path):
    cluster.have_workers(2)
    numbers = []
    with runner_on(cluster) as runner:
        for _, message in runner.run(export, [tmp_path / "tally"], 1):
            if not numbers:
                cluster.kill(message[0])
            numbers.append(message[1] if message else "end")
    assert numbers == [*range(30), "end"]
    assert 30 < (tmp_path / "tally").stat().st_size < 60


def test_a_paused_export_is_read_no_further(tmp_path):
    terms = cluster_host.HostSetup("scan", cluster_host.__version__, ReadSettings(), {})
    try:
        portion = cluster_host.begin(terms, "batch", export, [tmp_path / "tally"])
        time.sleep(0.3)
        assert not portion.is_last and (tmp_path / "tally").stat().st_size <= len(portion.messages) + 1 <= 4
    finally:
        cluster_host.release("scan")
    assert cluster_host.resume("scan", "batch") is None


def test_spread_outlives_a_worker_and_keeps_its_order(cluster, tmp_path):
    cluster.have_workers(2)
    with runner_on(cluster) as runner:
        assert list(runner.parallel_map(scaled, (10, tmp_path / "fuse"), range(8))) == list(range(0, 80, 10))
    cluster.kill(int((tmp_path / "fuse").read_text()))


def test_shared_arrays_are_sent_again_when_all_that_held_them_are_gone(cluster, tmp_path):
    cluster.have_workers(1)
    shared = (10, tmp_path)
    with runner_on(cluster) as runner:
        assert list(runner.parallel_map(scaled, shared, [1])) == [10]
        cluster.have_workers(0)
        cluster.have_workers(1)
        assert list(runner.parallel_map(scaled, shared, [2])) == [20]


def test_web_pages_and_single_files_are_read_on_this_machine(cluster, drive):
    cluster.have_workers(0)
    cluster.have_workers(1, "from dedup.workers import cluster_host; cluster_host.Worker = None")
    site = Site({"/a": page("pumps"), "/b": page("pumps")})
    try:
        result = drive.scan(f"{site.url}/a", f"{site.url}/b", scheduler=cluster.address)
    finally:
        site.stop()
        cluster.have_workers(0)
    assert list(result.pairs.relation) == ["identical"]
    (drive.home / "dedup.toml").write_text(f"scheduler = '{cluster.address}'")
    assert "Plain words" in drive.run("extract", drive.put("a.txt", "Plain words")).stdout


@pytest.mark.parametrize(
    ("prelude", "complaint"),
    [
        ("import dedup.version; dedup.version.__version__ = '0.0.0'", "has dedup 0.0.0, and this is dedup"),
        ("import sys; sys.modules['dedup'] = None", "has no dedup"),
        ("from dedup.workers import cluster_host; cluster_host._size = lambda _: None", "not see the same files"),
    ],
)
def test_an_unfit_worker_is_refused(cluster, drive, prelude, complaint):
    cluster.have_workers(0)
    cluster.have_workers(1, prelude)
    drive.put("a.txt", prose(1))
    try:
        with pytest.raises(DedupError, match=complaint):
            drive.scan(scheduler=cluster.address)
    finally:
        cluster.have_workers(0)


def test_a_cluster_without_workers_is_refused(cluster, drive, impatient):
    cluster.have_workers(0)
    with pytest.raises(DedupError, match="has no workers"):
        drive.scan(scheduler=cluster.address)


def test_a_scheduler_that_dies_ends_the_run(tmp_path, impatient):
    with closing(Cluster(tmp_path)) as doomed:
        doomed.have_workers(1)
        with runner_on(doomed) as runner, pytest.raises(DedupError, match="has gone"):
            for _ in runner.run(obey, ["fine", "trickle", "trickle"], 3):
                doomed.scheduler.kill()


def test_an_unreachable_or_misspelt_scheduler_is_named(drive, impatient):
    with closing(socket.socket()) as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(DedupError, match=f"Cannot reach the Dask scheduler at tcp://{address}"):
            drive.scan(scheduler=f"tcp://{address}")
        with pytest.raises(UsageError, match="cannot be used"):
            drive.scan(scheduler=f"http://{address}")
        without_certificates = drive.run("scan", drive.root, "--scheduler", f"tls://{address}")
        assert without_certificates.returncode == 2 and "Traceback" not in without_certificates.stderr
