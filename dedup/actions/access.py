"""Access rights of files and folders, and copying them from one to another."""

import errno
import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from dedup.actions.plan import RefusedError

_ACL_PREFIX = "system."  # system.posix_acl_access, system.nfs4_acl and the like
_SELINUX_LABEL = "security.selinux"  # not copied, as the system sets it by location
_DATE_TOLERANCE_NS = 1_000  # NTFS and SMB count in tenths of a microsecond
_OWNER, _GROUP, _EVERYONE = 0o700, 0o770, 0o777


def access_mask(folder: Path) -> int:
    """Return a mask of who can get into a folder. One that others cannot enter shields all below it."""
    real = folder.resolve()
    modes = [it.stat().st_mode for it in (real, *real.parents)]
    return min(_EVERYONE if mode & stat.S_IXOTH else _GROUP if mode & stat.S_IXGRP else _OWNER for mode in modes)


def make_folder_like(model: Path, folder: Path) -> None:
    """Make a folder with the model's rights. It stays owner-only unless it can get the model's group and ACL."""
    folder.mkdir(mode=_OWNER)
    if sys.platform == "linux":
        status, allowed = model.stat(), access_mask(model.resolve().parent)
        with suppress(OSError):
            os.chown(folder, status.st_uid, -1)
        with suppress(OSError):
            os.chown(folder, -1, status.st_gid)
            mode = stat.S_IMODE(status.st_mode) | _OWNER
            if access_mask(folder.parent) > allowed:  # the model is shielded by a folder above it, and this one is not
                mode &= allowed | ~_EVERYONE
            _set_attributes(folder, {name: it for name, it in _attributes(model).items() if _is_acl(name)})
            folder.chmod(mode)


def give_same_access(original: Path, copy: Path) -> None:
    """Give a copy the original's owner, group, permissions, ACL, extended attributes and dates, or refuse."""
    if sys.platform != "linux":
        raise RefusedError("Its ACL cannot be kept on another volume. Use a folder on the file's own volume.")
    wanted, attributes = original.stat(), _attributes(original)
    with suppress(OSError):  # some file systems refuse, and others only pretend, so the result is what counts
        shutil.chown(copy, wanted.st_uid, wanted.st_gid)
        _set_attributes(copy, attributes)
        copy.chmod(stat.S_IMODE(wanted.st_mode))
        os.utime(copy, ns=(wanted.st_atime_ns, wanted.st_mtime_ns))
    given = copy.stat()
    kept = {
        "owner and group": (given.st_uid, given.st_gid) == (wanted.st_uid, wanted.st_gid),
        "ACL or extended attributes": attributes.items() <= _attributes(copy).items()
        and all(name in attributes for name in _attributes(copy) if _is_acl(name)),
        "permissions": given.st_mode == wanted.st_mode,
        "date": abs(given.st_mtime_ns - wanted.st_mtime_ns) < _DATE_TOLERANCE_NS,
    }
    if lost := next((what for what, same in kept.items() if not same), None):
        raise RefusedError(f"Its {lost} cannot be kept on that file system. Use a folder on the file's own one.")


def _is_acl(name: str) -> bool:
    return name.startswith(_ACL_PREFIX)


def _attributes(path: Path) -> dict[str, bytes]:
    try:
        if sys.platform == "linux":
            return {name: os.getxattr(path, name) for name in os.listxattr(path) if name != _SELINUX_LABEL}
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
    return {}


def _set_attributes(path: Path, attributes: dict[str, bytes]) -> None:
    if sys.platform == "linux":
        for inherited in filter(_is_acl, _attributes(path).keys() - attributes.keys()):
            os.removexattr(path, inherited)
        for name, value in attributes.items():
            os.setxattr(path, name, value)
