"""Reading files in the workers, and storing what they give as it arrives."""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from dedup.index import Index, files, texts
from dedup.ingest.read_task import ExtractedPart, OpenFailed, ReadFinished, ReadOptions, read_file
from dedup.model.documents import CONTAINER_DIGITS, Document, Entry, Part, Status
from dedup.model.features import StoredText
from dedup.model.progress import Progress
from dedup.model.tasks import Failed
from dedup.settings import ReadSettings
from dedup.sources.containers.wiki_versions import document_of
from dedup.sources.signatures import dependencies_of, reader_signature
from dedup.sources.table import SourceType
from dedup.workers import Runner
from dedup.workers.local import LocalTask

RETRY_PAUSES = (0.5, 2.0)  # seconds, for files that were locked or being written
_COMMIT_SECONDS = 1.0  # what a killed scan can lose
_COMMIT_MESSAGES = 3_000
ReadOutcome = int | OpenFailed  # the id of a file's extraction, or why it could not be opened


class _PartialFile(Struct):
    """A file whose documents are arriving."""

    extraction: int = 0
    parts: int = 0
    dependencies: set[str] = set()
    reusable: bool = True  # False once it holds a failure that may be temporary


class FileReader:
    """A reader of files into the index. `extracted` counts the documents whose bytes were new to it."""

    def __init__(self, index: Index, runner: Runner, settings: ReadSettings, full: bool = False) -> None:
        self.extracted = 0
        self._index, self._runner, self._full = index, runner, full
        index_file = index.path if runner.is_local else None
        self._options = ReadOptions(settings, index_file, files.last_extraction(index) * full)
        self._stored_now: dict[str, int] = {}

    def read(
        self,
        source_type: SourceType,
        entries: Sequence[Entry],
        progress: Progress,
        deadline: float | None = None,
        remember: bool = True,
    ) -> dict[str, ReadOutcome]:
        """Read the files and return each path's outcome. Files not begun by the deadline are left out."""
        outcomes: dict[str, ReadOutcome] = {}
        task = partial(read_file, source_type, self._options)
        for pause in (*RETRY_PAUSES, None):
            wanted = takewhile(lambda _: deadline is None or time.time() < deadline, entries)
            messages = self._runner.run(task if remember else LocalTask(task), wanted, len(entries))
            underway: dict[int, _PartialFile] = {}
            to_retry: list[Entry] = []
            for batch in _batches(messages):
                with self._index.transaction():
                    for position, message in batch:
                        entry = entries[position]
                        if isinstance(message, ExtractedPart):
                            self._add_part(underway.setdefault(position, _PartialFile()), message)
                        elif isinstance(message, OpenFailed):
                            outcomes[entry.path] = message
                            to_retry.append(entry)
                        elif isinstance(message, ReadFinished | Failed):
                            file = underway.pop(position, None) or _PartialFile()
                            outcomes[entry.path] = self._finish(entry, file, message, remember)
                            if isinstance(message, ReadFinished) and message.entry.token != entry.token:
                                to_retry.append(replace(message.entry, file_id=entry.file_id and message.entry.file_id))
                progress.reach(len(outcomes))
            if not to_retry or pause is None:
                break
            time.sleep(pause)
            entries = to_retry
        return outcomes

    def read_downloads(self, source_type: SourceType, entries: list[Entry]) -> list[list[Document]]:
        """Read temporary files, such as downloaded pages, on this machine and without recording their paths."""
        outcomes = self.read(source_type, entries, Progress(), remember=False)
        by_path: dict[str, list[Document]] = {entry.path: [] for entry in entries}
        for document in documents_of(self._index, [(entry, outcomes[entry.path]) for entry in entries]):
            by_path[document.path].append(document)
        return list(by_path.values())

    def _add_part(self, file: _PartialFile, found: ExtractedPart) -> None:
        file.extraction = file.extraction or files.begin_extraction(self._index)
        text_id = texts.store(self._index, found.text, self._full) if isinstance(found.text, StoredText) else 0
        files.add_part(self._index, file.extraction, file.parts, found.part, text_id)
        file.parts += 1
        file.dependencies |= dependencies_of(found.part)
        file.reusable &= found.part.status not in (Status.UNREACHABLE, Status.TIMED_OUT)

    def _finish(self, entry: Entry, file: _PartialFile, end: ReadFinished | Failed, remember: bool) -> int:
        if isinstance(end, Failed):
            self._add_part(file, ExtractedPart(_failed_part(entry, end.status, end.detail), ""))
            extraction, settled = file.extraction, False
        else:
            reusable = file.reusable and end.entry.token == entry.token
            extraction, settled = end.known or self._save(file, end.key if reusable else None), reusable and end.settled
        if remember:
            files.record(self._index, entry, extraction, settled)
        return extraction

    def _save(self, file: _PartialFile, key: str | None) -> int:
        if key and key in self._stored_now:  # a copy, which another worker had at the same time
            return self._stored_now[key]
        dependencies = " ".join(sorted(file.dependencies))
        signature = reader_signature(self._options.settings, dependencies)
        files.finish_extraction(self._index, file.extraction, key, dependencies, signature)
        if key:
            self._stored_now[key] = file.extraction
            self.extracted += file.parts
        return file.extraction


def documents_of(index: Index, outcomes: Sequence[tuple[Entry, ReadOutcome]]) -> list[Document]:
    documents = [denied_document(entry, why.reason) for entry, why in outcomes if isinstance(why, OpenFailed)]
    extractions = [extraction if isinstance(extraction, int) else 0 for _, extraction in outcomes]
    for position, stored in files.parts_of(index, extractions):
        document = document_of(outcomes[position][0], stored.part)
        _, document.text_id, document.text_hash, document.words, document.language, file_key = stored
        if document.member:
            document.container = file_key[:CONTAINER_DIGITS]
        if document.traits and document.text_id:
            document.traits_hash = document.traits.digest
        documents.append(document)
    return documents


def _failed_part(entry: Entry, status: Status, detail: str) -> Part:
    return Part("unknown", status, detail, size=entry.size)


def failed_document(entry: Entry, status: Status, detail: str) -> Document:
    return document_of(entry, _failed_part(entry, status, detail))


def denied_document(entry: Entry, reason: str) -> Document:
    detail = f"{reason}. Close it if it is open, or let the scanning account read it; the next scan tries again."
    return failed_document(entry, Status.UNREACHABLE, detail)


def cloud_document(entry: Entry) -> Document:
    detail = 'It is stored in the cloud only, and opening it would download it. Choose "Always keep on this device".'
    return failed_document(entry, Status.CLOUD_ONLY, detail)


def _batches(messages: Iterable[Any]) -> Iterator[list[Any]]:
    """Group messages into short bursts, so that the index is never locked while a slow file is awaited."""
    batch, since = [], time.monotonic()
    for message in messages:
        batch.append(message)
        if len(batch) >= _COMMIT_MESSAGES or time.monotonic() - since > _COMMIT_SECONDS:
            yield batch
            batch, since = [], time.monotonic()
    yield batch
