"""The choice between local workers and a cluster."""

from contextlib import AbstractContextManager, closing
from importlib.util import find_spec

from dedup.errors import missing_extra
from dedup.settings import Settings
from dedup.workers import Runner
from dedup.workers.local import LocalRunner


def runner_for(settings: Settings) -> AbstractContextManager[Runner]:
    local = LocalRunner(settings.read, settings.workers)
    if not settings.scheduler:
        return closing(local)
    if not find_spec("distributed"):
        raise missing_extra("cluster", "--scheduler")
    from dedup.workers.cluster import ClusterRunner

    return closing(ClusterRunner(settings.scheduler, settings.read, settings.sources, local))
