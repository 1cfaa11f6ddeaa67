"""The members of a ZIP file, under their proper names and with the `read_as` that they would have on a drive."""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from dedup.errors import UnreadableError
from dedup.model.documents import Status
from dedup.sources.clutter import is_clutter_file, is_clutter_folder
from dedup.sources.containers.layout import ExportPosition, position_of
from dedup.sources.containers.unpacking import reporting_damage
from dedup.sources.containers.wikis.export import ExportFolder
from dedup.text.dates import calendar_time
from dedup.text.decoding import decode

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_UNICODE_PATH_FIELD = 0x7075
_TIMESTAMP_FIELD = 0x5455
_SYMBOLIC_LINK = 0o12
_WESTERN_LETTERS = frozenset("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜøØáíóúñÑÁÂÀãÃÊËÈÍÎÏÌÓßÔÒõÕÚÛÙ§°")


class Member(NamedTuple):
    path: str
    info: ZipInfo
    read_as: str

    @property
    def dated(self) -> float | None:
        stamp = _extra_field(self.info, _TIMESTAMP_FIELD)
        if len(stamp) >= 5 and stamp[0] & 1:
            return float(int.from_bytes(stamp[1:5], "little")) or None
        is_set = self.info.date_time > (1980, 1, 1, 0, 0, 0)
        return calendar_time(*self.info.date_time) if is_set else None


class Archive:
    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        self.files: dict[str, dict[str, list[ZipInfo]]] = defaultdict(dict)  # a name may be used more than once
        self.folders: dict[str, set[str]] = defaultdict(set)
        infos = zipped.infolist()
        for info, name in zip(infos, _member_names(infos), strict=True):
            *folders, file = name.replace("\\", "/").split("/")
            is_link = info.external_attr >> 28 == _SYMBOLIC_LINK
            if file and not (is_link or is_clutter_file(file) or any(map(is_clutter_folder, folders))):
                path = ""
                for folder in [folder for folder in folders if folder not in ("", ".")]:
                    self.folders[path].add(folder)
                    path += folder + "/"
                self.files[path].setdefault(file, []).append(info)

    def members(self) -> Iterator[Member]:
        pending: list[tuple[str, ExportPosition | None]] = [("", None)]
        while pending:
            path, inherited = pending.pop()
            position = position_of(_ZippedFolder(self, path), inherited)
            for name, infos in sorted(self.files[path].items()):
                if (read_as := position.read_as(name)) is not None:
                    yield from (Member(path + name, info, read_as) for info in infos)
            inner = (name for name in sorted(self.folders[path], reverse=True) if not position.leaves_out(name))
            pending += [(f"{path}{name}/", position.enter(name)) for name in inner]

    @contextmanager
    def open(self, info: ZipInfo) -> Iterator[IO[bytes]]:
        if info.flag_bits & _ENCRYPTED:
            detail = "The archive needs a password. Unpack it, or zip it again without one."
            raise UnreadableError(Status.ENCRYPTED, detail)
        with reporting_damage(), self._zipped.open(info) as stream:
            yield stream


class _ZippedFolder(ExportFolder):
    def __init__(self, archive: Archive, path: str) -> None:
        super().__init__(path, archive.files[path], archive.folders[path])
        self._archive = archive

    def names(self, path: str) -> list[str]:
        path = f"{self.path}{path}/"
        return sorted([*self._archive.files.get(path, ()), *self._archive.folders.get(path, ())])

    def open(self, path: str) -> AbstractContextManager[IO[bytes]]:
        folder, slash, name = (self.path + path).rpartition("/")
        infos = self._archive.files.get(folder + slash, {}).get(name)
        if not infos:
            raise FileNotFoundError(path)
        return self._archive.open(infos[-1])


def _member_names(infos: list[ZipInfo]) -> list[str]:
    """Decode the members' names. Those without the UTF-8 flag are in a code page that the archive does not state."""
    names = [info.filename for info in infos]
    legacy: dict[int, bytes] = {}
    for number, info in enumerate(infos):
        if info.flag_bits & _UTF8_NAME or info.orig_filename.isascii():
            continue
        raw, field = info.orig_filename.encode("cp437").partition(b"\0")[0], _extra_field(info, _UNICODE_PATH_FIELD)
        if field[1:5] == zlib.crc32(raw).to_bytes(4, "little"):
            raw = field[5:]
        try:
            names[number] = raw.decode()
        except UnicodeDecodeError:
            legacy[number] = raw.replace(b"\n", b" ")
    if legacy:
        for number, name in zip(legacy, _decode_together(list(legacy.values())), strict=True):
            names[number] = name
    return names


def _decode_together(raw_names: list[bytes]) -> list[str]:
    """Decode the names as one text, since each alone is too short to show its code page."""
    joined = b"\n".join(raw_names)
    western = joined.decode("cp850")  # what Windows writes in western Europe; its letters include those of the US page
    accented = [letter for letter in western if not letter.isascii()]
    if len(accented) * 3 < len(western) and _WESTERN_LETTERS.issuperset(accented):
        return western.split("\n")
    names = decode(joined).split("\n")
    return names if len(names) == len(raw_names) else western.split("\n")


def _extra_field(info: ZipInfo, wanted: int) -> bytes:
    start = 0
    while start + 4 <= len(info.extra):
        kind, length = struct.unpack_from("<HH", info.extra, start)
        start += 4 + length
        if kind == wanted:
            return info.extra[start - length : start]
    return b""
