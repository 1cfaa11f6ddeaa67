"""Real SIGKILLs, just before each change that apply and undo make to any file."""

import os
import shutil
import signal
import sys
from itertools import count

import pytest

from tests.actions.archivist import snapshot

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork and SIGKILL"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

CHANGES = {
    "os.rename",
    "os.link",
    "os.remove",
    "os.mkdir",
    "os.rmdir",
    "os.chown",
    "os.chmod",
    "os.utime",
    "os.setxattr",
}


def is_killed(command, at_change):
    """Runs the command in a process of its own, which dies at that change if it gets so far."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, -signal.SIGKILL)
        return bool(code)
    changes, code = count(), 1

    def watch(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in CHANGES) and next(changes) == at_change:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        code = command()
    finally:
        os._exit(code)


@pytest.fixture
def scene(either, drive):
    """Gives a function that starts afresh, with one approved move waiting."""
    either.one_copy()[1].chmod(0o640)
    either.run("apply", "--archive", either.archive)
    shutil.copytree(either.state, drive.home / "saved")

    def afresh():
        shutil.rmtree(either.archive, ignore_errors=True)
        shutil.rmtree(either.state)
        shutil.copytree(drive.home / "saved", either.state)

    return afresh


def assert_whole_somewhere(archivist, content):
    places = (archivist.drive.root / "team/copy.txt", archivist.archive_folder / "team/copy.txt")
    assert any(place.is_file() and place.read_bytes() == content for place in places)


def assert_undone(archivist, before):
    assert archivist.run("undo") == 0, archivist.said
    assert snapshot(archivist.drive.root) == before
    assert not archivist.archive_folder.exists()


@pytest.mark.parametrize("finish_first", [False, True], ids=["undo", "apply again, then undo"])
def test_after_apply_is_killed_at_any_step_undo_restores_every_byte(either, drive, scene, renaming_by, finish_first):
    before, content = snapshot(drive.root), (drive.root / "keeper.txt").read_bytes()
    for change in count():
        scene()
        killed = is_killed(lambda: either.apply("--shortcuts"), change)
        assert_whole_somewhere(either, content)
        if finish_first:
            assert either.apply("--shortcuts") == 0, either.said
            assert either.archived() == ["drive/team/copy.txt"] and not either.waiting()
        assert_undone(either, before)
        if not killed:
            break
    assert change > 20


def test_after_undo_is_killed_at_any_step_the_next_undo_finishes(either, drive, scene, renaming_by):
    before, content = snapshot(drive.root), (drive.root / "keeper.txt").read_bytes()
    for change in count():
        scene()
        either.apply("--shortcuts")
        killed = is_killed(lambda: either.run("undo"), change)
        assert_whole_somewhere(either, content)
        assert_undone(either, before)
        assert not either.waiting()
        if not killed:
            break
    assert change > 10
