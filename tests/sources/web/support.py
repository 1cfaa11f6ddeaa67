"""Gathering pages into a real index, with the readers run in the test's own process."""

from pathlib import Path

import msgspec

from dedup.errors import UnreadableError
from dedup.extract.readers import extract
from dedup.index import texts
from dedup.model.documents import Document
from dedup.model.features import StoredText
from dedup.model.progress import Progress
from dedup.settings import Settings
from dedup.sources.protocol import ScanRequest
from dedup.sources.web.pages import crawl_sites
from dedup.text.features import features_of
from dedup.text.packing import pack


class Gatherer:
    def __init__(self, index):
        self.index = index
        self.files_read = 0

    def __call__(self, *seeds, full=False, read=None, **web):
        settings = msgspec.convert({"web": web, "read": read or {}}, Settings)
        self.files_read = 0
        gathered = crawl_sites(
            list(seeds),
            settings,
            self.index,
            lambda batch: [[self._read(e, settings)] for e in batch],
            ScanRequest(full),
            Progress(),
        )
        texts.purge(self.index)
        return gathered

    def _read(self, entry, settings):
        self.files_read += 1
        try:
            content = extract(Path(entry.path).read_bytes(), settings.read, entry.read_as)
        except UnreadableError as error:
            return Document(error.format, error.status, error.detail, name=entry.path, source="")
        features = features_of(content.text)
        text_id = texts.store(self.index, StoredText(features.text_hash.encode(), pack(content.text), features))
        facts = {"text_id": text_id, "text_hash": features.text_hash, "words": features.terms.words}
        return Document(content.format, name=entry.path, source="", **facts)


def by_path(gathered):
    return {"/" + document.name.split("/", 3)[3]: document for document in gathered.documents}


def statuses(gathered):
    return {path: document.status.value for path, document in by_path(gathered).items()}
