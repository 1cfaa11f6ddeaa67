"""What shortcuts point to. They are no documents, so they are read while their folder is listed."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

from dedup.sources.drive import disk
from dedup.sources.drive.latency import call_each

SHORTCUT_ENDINGS = (".lnk", ".url", ".webloc", ".desktop")

_MOST_BYTES = 65_536
_ADDRESS = re.compile(r"^URL(?:\[\$e])?[ \t]*=[ \t]*(.*\S)", re.MULTILINE | re.IGNORECASE)
_UNICODE_SECTION = "[InternetShortcut.W]"  # in UTF-7, for an address that the system's code page cannot hold


def shortcut_targets(paths: Sequence[str]) -> dict[str, list[str]]:
    """Map each shortcut to the ways in which it names its target, the surest first. Unreadable ones are left out."""
    contents = zip(paths, call_each(_content, paths), strict=True)
    return {path: targets for path, data in contents if (targets := _targets(path.lower(), data))}


def _content(path: str) -> bytes:
    with suppress(OSError), disk.open_file(path) as file:
        return file.read(_MOST_BYTES)
    return b""


def _targets(path: str, data: bytes) -> list[str]:
    read = _windows_link if path.endswith(".lnk") else _webloc if path.endswith(".webloc") else _addresses
    with suppress(Exception):  # the parsers have no error class for damage
        return [target for target in read(data) if target and isinstance(target, str)]
    return []


def _addresses(data: bytes) -> list[str]:
    from dedup.text.decoding import decode

    plain, _, unicode = decode(data).partition(_UNICODE_SECTION)
    return [*(it.encode().decode("utf-7", "replace") for it in _ADDRESS.findall(unicode)), *_ADDRESS.findall(plain)]


def _webloc(data: bytes) -> list[str]:
    import plistlib

    return [plistlib.loads(data)["URL"]]


def _windows_link(data: bytes) -> list[str]:
    from LnkParse3.lnk_file import LnkFile

    with warnings.catch_warnings(action="ignore"):
        link = LnkFile(indata=data)
        paths = [link.string_data.relative_path()]
        if info := link.info:
            rest = info.common_path_suffix_unicode() or info.common_path_suffix() or ""
            if info.location() == "Network":
                tops = (info.device_name(), info.net_name_unicode() or info.net_name())
                paths += (f"{top}\\{rest}" for top in tops if top)
            else:
                paths.append((info.local_base_path_unicode() or info.local_base_path()) + rest)
    return paths[::-1]
