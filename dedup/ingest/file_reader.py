"""Reading files in the workers, and storing what they give as it arrives."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from dedup.index import Index, files, texts
from dedup.ingest.read_task import Denied, Found, Orders, Read, read_file
from dedup.model.documents import Document, Entry, Part, Status
from dedup.model.features import StoredText
from dedup.model.progress import Progress
from dedup.model.tasks import Failed
from dedup.settings import Reading
from dedup.sources.containers.wiki_versions import place
from dedup.sources.signatures import dependencies_of, reader_signature
from dedup.sources.table import SourceType
from dedup.workers import Runner
from dedup.workers.local import Here

RETRY_PAUSES = (0.5, 2.0)  # seconds, for files that were locked or being written
_COMMIT_SECONDS = 1.0  # what a killed scan can lose
_COMMIT_MESSAGES = 3_000


class _Underway(Struct):
    """A file whose documents are arriving."""

    reading: int = 0
    parts: int = 0
    concerns: set[str] = set()
    lasting: bool = True  # False once it holds a failure that may pass


class Reader:
    """Reads files into the index. `extracted` counts the documents whose bytes were new to it."""

    def __init__(self, index: Index, runner: Runner, reading: Reading, full: bool = False) -> None:
        self.extracted = 0
        self._index, self._runner, self._full = index, runner, full
        self._orders = Orders(reading, index.path if runner.is_local else None, files.last_reading(index) * full)
        self._stored_now: dict[str, int] = {}

    def read(
        self,
        source_type: SourceType,
        entries: Sequence[Entry],
        progress: Progress,
        deadline: float | None = None,
        remember: bool = True,
    ) -> dict[str, int | Denied]:
        """Each path's reading, or why it could not be opened. Files not begun by the deadline are left out."""
        outcomes: dict[str, int | Denied] = {}
        task = partial(read_file, source_type, self._orders)
        for pause in (*RETRY_PAUSES, None):
            wanted = takewhile(lambda _: deadline is None or time.time() < deadline, entries)
            messages = self._runner.run(task if remember else Here(task), wanted, len(entries))
            underway: dict[int, _Underway] = {}
            again: list[Entry] = []
            for batch in _batches(messages):
                with self._index.transaction():
                    for position, message in batch:
                        entry = entries[position]
                        if isinstance(message, Found):
                            self._add(underway.setdefault(position, _Underway()), message)
                        elif isinstance(message, Denied):
                            outcomes[entry.path] = message
                            again.append(entry)
                        elif isinstance(message, Read | Failed):
                            file = underway.pop(position, None) or _Underway()
                            outcomes[entry.path] = self._finish(entry, file, message, remember)
                            if isinstance(message, Read) and message.entry.token != entry.token:
                                again.append(replace(message.entry, file_id=entry.file_id and message.entry.file_id))
                progress.reach(len(outcomes))
            if not again or pause is None:
                break
            time.sleep(pause)
            entries = again
        return outcomes

    def read_downloads(self, source_type: SourceType, entries: list[Entry]) -> list[list[Document]]:
        """For files that will not stay, such as downloaded pages. Only this machine has them."""
        outcomes = self.read(source_type, entries, Progress(), remember=False)
        by_path: dict[str, list[Document]] = {entry.path: [] for entry in entries}
        for document in documents_of(self._index, [(entry, outcomes[entry.path]) for entry in entries]):
            by_path[document.path].append(document)
        return list(by_path.values())

    def _add(self, file: _Underway, found: Found) -> None:
        file.reading = file.reading or files.begin_reading(self._index)
        body = texts.store(self._index, found.text, self._full) if isinstance(found.text, StoredText) else 0
        files.add_part(self._index, file.reading, file.parts, found.part, body)
        file.parts += 1
        file.concerns |= dependencies_of(found.part)
        file.lasting &= found.part.status not in (Status.UNREACHABLE, Status.TIMED_OUT)

    def _finish(self, entry: Entry, file: _Underway, end: Read | Failed, remember: bool) -> int:
        if isinstance(end, Failed):
            self._add(file, Found(failed_part(entry, end.status, end.detail), ""))
            reading, settled = file.reading, False
        else:
            lasting = file.lasting and end.entry.token == entry.token
            reading, settled = end.known or self._keep(file, end.key if lasting else None), lasting and end.settled
        if remember:
            files.record(self._index, entry, reading, settled)
        return reading

    def _keep(self, file: _Underway, key: str | None) -> int:
        if key and key in self._stored_now:  # a copy, which another worker had at the same time
            return self._stored_now[key]
        concerns = " ".join(sorted(file.concerns))
        files.finish_reading(self._index, file.reading, key, concerns, reader_signature(self._orders.reading, concerns))
        if key:
            self._stored_now[key] = file.reading
            self.extracted += file.parts
        return file.reading


def is_unchanged(entry: Entry, known: files.KnownFile, reading: Reading) -> bool:
    return (
        known.settled
        and entry.token == known.entry.token
        and (entry.file_id, entry.hint) == (known.entry.file_id, known.entry.hint)
        and known.signature == reader_signature(reading, known.concerns)
    )


def documents_of(index: Index, outcomes: Sequence[tuple[Entry, int | Denied]]) -> list[Document]:
    documents = [denied_document(entry, why.reason) for entry, why in outcomes if isinstance(why, Denied)]
    readings = [reading if isinstance(reading, int) else 0 for _, reading in outcomes]
    for position, stored in files.parts_of(index, readings):
        document = place(outcomes[position][0], stored.part)
        _, document.body, document.text_hash, document.words, document.language = stored
        documents.append(document)
    return documents


def failed_part(entry: Entry, status: Status, detail: str) -> Part:
    return Part("unknown", status, detail, size=entry.size)


def denied_document(entry: Entry, reason: str) -> Document:
    detail = f"{reason}. Close it if it is open, or let the scanning account read it; the next scan tries again."
    return place(entry, failed_part(entry, Status.UNREACHABLE, detail))


def cloud_document(entry: Entry) -> Document:
    detail = 'It is stored in the cloud only, and opening it would download it. Choose "Always keep on this device".'
    return place(entry, failed_part(entry, Status.CLOUD_ONLY, detail))


def _batches(messages: Iterable[Any]) -> Iterator[list[Any]]:
    """Messages are stored in short bursts, so that the index is never locked while a slow file is awaited."""
    batch, since = [], time.monotonic()
    for message in messages:
        batch.append(message)
        if len(batch) >= _COMMIT_MESSAGES or time.monotonic() - since > _COMMIT_SECONDS:
            yield batch
            batch, since = [], time.monotonic()
    yield batch
