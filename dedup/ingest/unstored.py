"""Documents that a command names, read without being stored."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from dedup.errors import UsageError, missing_source
from dedup.extract.readers import check_read_settings
from dedup.files import printable
from dedup.ingest.file_reader import cloud_document, denied_document, failed_document
from dedup.ingest.read_task import ExtractedPart, OpenFailed, ReadOptions, read_file
from dedup.model.documents import Document, Entry
from dedup.model.features import StoredText
from dedup.model.tasks import Failed
from dedup.settings import Settings
from dedup.sources.containers.wiki_versions import document_of
from dedup.sources.drive.walk import walk
from dedup.sources.names import file_of
from dedup.sources.table import DRIVE, source_type_of
from dedup.text.packing import unpack
from dedup.workers import Runner
from dedup.workers.local import LocalTask


class LoadedDocument(NamedTuple):
    document: Document
    stored: StoredText | str

    @property
    def text(self) -> str:
        return self.stored if isinstance(self.stored, str) else unpack(self.stored.packed)


def load_documents(
    names: Sequence[str], settings: Settings, runner: Runner, features: bool = True
) -> Iterator[LoadedDocument]:
    """Read the named documents. Names are absolute paths of files or folders, or `PATH!/MEMBER`."""
    check_read_settings(settings.read)
    if url := next((name for name in names if not source_type_of(name).is_local), None):
        raise UsageError(
            f"{url.rpartition('@')[2]} is a URL, and only `dedup scan` fetches those. Save the page first."
        )
    paths = {name: file_of(name) for name in names}
    listing = walk(list(paths.values()), settings.include, settings.exclude)
    for fault in listing.faults:
        if fault.place in paths.values():
            raise missing_source(fault.place, fault.reason)
        yield LoadedDocument(denied_document(Entry(fault.place, fault.place), fault.reason), "")
    yield from (LoadedDocument(denied_document(entry, reason), "") for entry, reason in listing.unreadable)
    members = {name for name, path in paths.items() if name != path}
    only_in_part = {paths[name] for name in members} - set(names)
    for loaded in _read_entries(listing.entries, runner, ReadOptions(settings.read, features=features)):
        if loaded.document.name in members or loaded.document.path not in only_in_part:
            members.discard(loaded.document.name)
            yield loaded
    if members:
        raise UsageError(f"There is no document {printable(min(members))}. `dedup extract` lists what a file holds.")


def _read_entries(entries: Sequence[Entry], runner: Runner, options: ReadOptions) -> Iterator[LoadedDocument]:
    """Yield each document as soon as it is read."""
    yield from (LoadedDocument(cloud_document(entry), "") for entry in entries if entry.cloud_only)
    entries = [entry for entry in entries if not entry.cloud_only]
    for position, message in runner.run(LocalTask(partial(read_file, DRIVE, options)), entries, len(entries)):
        entry = entries[position]
        if isinstance(message, ExtractedPart):
            document = document_of(entry, message.part)
            if isinstance(message.text, StoredText):
                features = message.text.features
                document.text_hash, document.words = features.text_hash, features.terms.words
                document.language = features.language
            yield LoadedDocument(document, message.text)
        elif isinstance(message, OpenFailed):
            yield LoadedDocument(denied_document(entry, message.reason), "")
        elif isinstance(message, Failed):
            yield LoadedDocument(failed_document(entry, *message), "")
