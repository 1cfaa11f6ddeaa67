"""What DOC, PPT and XLS files have in common: a container of streams, some of which hold properties or other files."""

import io
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any
from zlib import crc32

import olefile

from dedup.extract.code_pages import codec_of
from dedup.extract.content import Content, document_date
from dedup.extract.extras import ExtraKind, Extras
from dedup.extract.paragraphs import one_line, tidy

_SUMMARY = "\x05summaryinformation"
_CODE_PAGE, _TITLE, _AUTHOR, _LAST_AUTHOR, _CREATED, _SAVED = 1, 2, 4, 8, 12, 13
# Properties, thumbnails, the names of the program and its last user, toolbars, and a document library's own data.
_HARMLESS = (
    _SUMMARY, "\x05documentsummaryinformation", "\x01compobj", "\x01ole", "\x02olepres", "\x03objinfo", "current user",
    "user names", "msodatastore", "xcb",
)  # fmt: skip
_EMBEDDED = ("objectpool", "mbd")
_NEEDED = ("worddocument", "0table", "1table", "workbook", "book")
_SIGNATURES = ("_signatures", "_xmlsignatures")


class Container:
    def __init__(self, data: bytes) -> None:
        self._file = olefile.OleFileIO(io.BytesIO(data))
        self._names = ["/".join(path).lower() for path in self._file.listdir()]

    def stream(self, name: str) -> bytes:
        """Return the stream of this lower-case name, or nothing if there is none."""
        data = self._file.openstream(name).read() if name in self._names else b""
        if name in self._names and len(data) < self._file.get_size(name) and name in _NEEDED:
            raise ValueError("it is cut off")
        return data

    def content(self, format: str, text: str, extras: Extras, *, read: tuple[str, ...]) -> Content:
        """Add the file's properties to its text, and to its extras every stream but those that were read."""
        for kind, stream in self._other_streams(read):
            extras.add(kind, [crc32(stream)])
        extras.signature |= any(name.startswith(_SIGNATURES) for name in self._names)
        values: dict[int, Any] = {}
        with suppress(Exception):  # the text does not need them
            values = self._file.getproperties(_SUMMARY, convert_time=True)
        title, author, last_author = (_decoded(values, key) for key in (_TITLE, _AUTHOR, _LAST_AUTHOR))
        dates = (document_date(f"{at.isoformat()}Z") for key in (_SAVED, _CREATED) if (at := _time(values, key)))
        return Content(format, tidy(text), title, author or last_author, next(filter(None, dates), None), extras)

    def _other_streams(self, read: tuple[str, ...]) -> Iterator[tuple[ExtraKind, bytes]]:
        for name in self._names:
            harmless = name.startswith(_HARMLESS) and not name.startswith("\x01ole10")
            if name not in read and not harmless and (stream := self.stream(name)):
                yield "attachments" if name.startswith(_EMBEDDED) else "other", stream


def _decoded(values: dict[int, Any], key: int) -> str:
    value, code_page = values.get(key), values.get(_CODE_PAGE)
    if isinstance(value, bytes):
        value = value.decode(codec_of(code_page & 0xFFFF if isinstance(code_page, int) else 0), "replace")
    return one_line(value) if isinstance(value, str) else ""


def _time(values: dict[int, Any], key: int) -> datetime | None:
    return value if isinstance(value := values.get(key), datetime) else None
