"""`dedup formats`: what a set of sources holds, by format."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, field

from dedup.ingest.unstored import load_documents
from dedup.model.documents import Status
from dedup.model.progress import Progress
from dedup.settings import Settings
from dedup.workers.runners import runner_for


class FormatCount(Struct):
    format: str
    size: int = 0
    statuses: Counter[Status] = field(default_factory=Counter)


def count_formats(names: Sequence[str], settings: Settings, progress: Progress) -> list[FormatCount]:
    """Count documents by format, the most common first. Every file is read, since only that shows if it can be."""
    tallies: dict[str, FormatCount] = {}
    progress.begin("Reading files")
    with runner_for(settings) as runner:
        for done, (document, _) in enumerate(load_documents(names, settings, runner, features=False), 1):
            tally = tallies.setdefault(document.format, FormatCount(document.format))
            tally.size += document.size
            tally.statuses[document.status] += 1
            progress.reach(done)
    return sorted(tallies.values(), key=lambda tally: (-tally.statuses.total(), tally.format))
