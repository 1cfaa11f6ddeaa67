import os

import pytest

from dedup.index.connection import open_index
from tests.sources.web.server import servers
from tests.sources.web.support import Gatherer


@pytest.fixture
def serve(monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    with servers() as start:
        yield start


@pytest.fixture
def gather(tmp_path):
    with open_index(tmp_path / "state", create=True) as index:
        yield Gatherer(index)
