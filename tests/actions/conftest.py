import os
import tempfile
from pathlib import Path

import pytest

from dedup.actions import safe_rename
from tests.actions.archivist import Archivist


@pytest.fixture
def archivist(drive, capsys):
    return Archivist(drive, drive.home / "archive", capsys)


@pytest.fixture
def distant(drive, capsys):
    """An archivist whose archive is on another file system."""
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == drive.home.stat().st_dev:
        pytest.skip("needs /dev/shm as a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Archivist(drive, Path(folder, "archive"), capsys)


@pytest.fixture(params=["archivist", "distant"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["exclusive rename", "hard links", "plain rename"])
def renaming_by(request, monkeypatch):
    """Each kind of file system: a local one, NFS, and a share without links."""
    if request.param != "exclusive rename":
        monkeypatch.setattr(safe_rename, "_renamed_exclusively", lambda *_: False)
    if request.param == "plain rename":
        monkeypatch.setattr(safe_rename, "_linked", lambda *_: False)
