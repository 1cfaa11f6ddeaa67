"""Single calls to the file system, with the differences between systems evened out."""

import errno
import os
import stat
import sys
import zlib
from typing import BinaryIO

from dedup.model.documents import Entry
from dedup.sources.drive import windows

_WINDOWS_PLACEHOLDER = 0x400000 | 0x40000 | 0x1000  # recall on data access, recall on open, offline
_MACOS_DATALESS = 0x40000000

_volumes: dict[int, str] = {}


if sys.platform == "win32":
    system_path = windows.extended_path

    def is_placeholder(status: os.stat_result) -> bool:
        """Tell whether the file is a cloud placeholder, which opening would download."""
        return bool(status.st_file_attributes & _WINDOWS_PLACEHOLDER)

    def real_path(path: str) -> str:
        return os.path.normcase(windows.ordinary_path(os.path.realpath(system_path(path))))

    def is_link(item: os.DirEntry[str]) -> bool:
        return item.is_symlink() or item.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT

    def status_of(item: os.DirEntry[str]) -> os.stat_result:
        listed = item.stat()  # has no file id, but asking for more could download a placeholder
        return listed if is_placeholder(listed) else os.stat(item.path)

    def _change_time(path: str, status: os.stat_result) -> int:
        return 0 if is_placeholder(status) else windows.change_time(system_path(path))

else:
    real_path = os.path.realpath

    def system_path(path: str) -> str:
        return path

    def is_placeholder(status: os.stat_result) -> bool:
        return sys.platform == "darwin" and bool(status.st_flags & _MACOS_DATALESS)

    def is_link(item: os.DirEntry[str]) -> bool:
        return item.is_symlink()

    def status_of(item: os.DirEntry[str]) -> os.stat_result:
        return item.stat()

    def _change_time(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns


def entry_of(path: str, source: str, read_as: str, status: os.stat_result) -> Entry:
    volume = _volumes.get(status.st_dev) or _volumes.setdefault(status.st_dev, _volume_of(path))
    file_id = f"{volume}:{status.st_ino}" if status.st_ino else ""
    changed = _change_time(path, status)
    return Entry(path, source, status.st_size, status.st_mtime_ns, changed, file_id, read_as, is_placeholder(status))


def _volume_of(path: str) -> str:
    """Name the file's volume after its mount point, because device numbers change when a share is mounted again."""
    folder = os.path.dirname(real_path(path))
    while not os.path.ismount(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return f"{zlib.crc32(os.fsencode(folder)):08x}"


def open_file(path: str) -> BinaryIO:
    """Open a regular file. A pipe would block for ever, and a placeholder would be downloaded."""
    status = os.stat(system_path(path))
    if not stat.S_ISREG(status.st_mode) or is_placeholder(status):
        raise OSError(errno.EINVAL, "Not a regular file on this machine", path)
    return open(system_path(path), "rb")


def open_entry(entry: Entry) -> BinaryIO:
    return open_file(entry.path)


def restat(entry: Entry) -> Entry:
    """Return the entry as it is now. Raises OSError if the file is gone."""
    status = os.stat(system_path(entry.path))
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), entry.path)
    now = entry_of(entry.path, entry.source, entry.read_as, status)
    if not entry.file_id:  # the walk found that ids mean nothing here
        now.file_id = ""
    return now
