"""A document that is a ZIP file of parts, read within the limits on their number and unpacked size."""

import io
import posixpath
import zipfile
from functools import cached_property
from typing import IO
from urllib.parse import unquote

from dedup.errors import UnreadableError
from dedup.extract import xml
from dedup.extract.content import needs_password
from dedup.extract.sniff import open_zip
from dedup.model.documents import Status
from dedup.settings import MEGABYTE, ReadSettings

_ENCRYPTED = 0x1


class Package:
    def __init__(self, data: bytes, settings: ReadSettings) -> None:
        self.data = data
        self.archive = open_zip(io.BytesIO(data))
        self._settings = settings
        self._unpacked = 0
        if len(self.archive.filelist) > settings.members:
            raise UnreadableError(
                Status.TOO_LARGE, f"It has over {settings.members:,} parts. Raise read.members to read it."
            )

    @cached_property
    def _parts(self) -> dict[str, zipfile.ZipInfo]:
        # Office ignores the case of part names, and some writers use backslashes.
        return {part.filename.lower().replace("\\", "/"): part for part in self.archive.filelist}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            # Without a size, zipfile inflates past what the directory declares.
            return file.read(self._parts[name.lower()].file_size)

    def open(self, name: str) -> IO[bytes]:
        part = self._parts.get(name.lower())
        if part is None:
            raise ValueError(f"its part {name} is missing")
        if part.flag_bits & _ENCRYPTED:
            raise needs_password()
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"its part {name} is packed in a way that documents never are")
        self.reserve(part.file_size)
        return self.archive.open(part)

    def parse_part(self, name: str) -> xml.Element:
        return xml.parse(self.read(name))

    def parse_optional_part(self, name: str) -> xml.Element:
        return xml.parse_optional(self.read(name) if name in self else b"")

    def reserve(self, size: int) -> None:
        """Count bytes that are about to be unpacked against the limit."""
        self._unpacked += size
        limit = self._settings.unpacked_mb
        if self._unpacked > limit * MEGABYTE:
            detail = f"It unpacks to over {limit:g} MB. Raise read.unpacked_mb to read it."
            raise UnreadableError(Status.TOO_LARGE, detail)

    def names_starting(self, *beginnings: str) -> list[str]:
        return [name for name in self._parts if name.startswith(beginnings)]

    def files(self) -> list[str]:
        """List the parts that hold anything, in lower case."""
        return [name for name, part in self._parts.items() if part.file_size]

    def checksum(self, name: str) -> int:
        return self._parts[name.lower()].CRC

    def size(self, name: str) -> int:
        return self._parts[name.lower()].file_size

    def checksums(self, *folders: str) -> list[int]:
        """Return the CRCs of the files in these lower-case folders. The ZIP directory has them: nothing is unpacked."""
        return [part.CRC for name, part in self._parts.items() if name.startswith(folders) and part.file_size]


def resolve(part: str, link: str) -> str:
    """Return the name of the part that a link in `part` leads to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(link))).lstrip("/")
