import os
import shutil

import pytest

from dedup import pipeline
from dedup.model.progress import Progress
from tests.app.reviewing import Office, make_drive, placed


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)


@pytest.fixture(scope="session")
def scanned(tmp_path_factory):
    settings = make_drive(tmp_path_factory.mktemp("app"))
    pipeline.scan(settings, Progress())
    return settings


@pytest.fixture
def office(scanned, tmp_path):
    """An index of its own, on a drive that all tests share and none changes."""
    shutil.copytree(scanned.state, tmp_path / "state")
    return Office(placed(scanned, tmp_path))


@pytest.fixture
def own_office(tmp_path):
    settings = make_drive(tmp_path)
    pipeline.scan(settings, Progress())
    return Office(settings)
