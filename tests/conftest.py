import os

import pytest
from hypothesis import settings

from dedup.extract.formats import FORMATS
from dedup.sources.signatures import reader_signature
from tests.drive import Drive
from tests.outside import ABSENT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def drive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Drive(tmp_path)


class StrictSkips:
    """In CI a missing program, package, device or model is a fault. Only the public data may be absent."""

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self):
        report = yield
        if report.skipped and not hasattr(report, "wasxfail"):
            path, line, reason = report.longrepr
            if reason.removeprefix("Skipped: ") != ABSENT:
                report.outcome, report.longrepr = "failed", f"Unexpected skip at {path}:{line}. {reason}"
        return report

    pytest_make_collect_report = pytest_runtest_makereport


def pytest_configure(config):
    # As a plugin, since this file's own hooks are not called for a folder whose conftest.py skips.
    if os.environ.get("DEDUP_STRICT_SKIPS"):
        config.pluginmanager.register(StrictSkips())


@pytest.fixture
def better_reader(monkeypatch):
    """Raises the version of a format, in this process."""

    def raise_version(name):
        monkeypatch.setitem(FORMATS, name, FORMATS[name]._replace(version=FORMATS[name].version + 1))
        reader_signature.cache_clear()

    yield raise_version
    reader_signature.cache_clear()
