"""What identifies a page's pictures and links, wherever the page lies."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote
from zlib import crc32

from dedup.text.tracking import untracked

Resources = Callable[[str], bytes | None]  # finds what an address names, if the page's own file holds it

_HOST = re.compile(r"(?:[a-zA-Z]+:)?//[^/]*")
# Browsers, Word and Notion put a page's pictures in a folder that is named after the page's file.
PAGE_FOLDER_ENDING = r"[-_.](?:files?|Dateien|fichiers|archivos|arquivos|bestanden|filer|pliki|soubory|tiedostot)"
_OWN_FOLDER = re.compile(rf"(?:^|.*/)[^/]*(?:{PAGE_FOLDER_ENDING}| [0-9a-f]{{32}})/(?=[^/]*$)")
_COUNTED = re.compile(r"/(?:image|Untitled) ?\d*\.\w+$")  # every page has one of this name, so its folder counts
_UPWARDS = re.compile(r"^(?:\.{0,2}/)+")


def picture_name(address: str, resources: Resources | None = None) -> str:
    """Return a picture's path without the host, or its checksum if it has no name."""
    address = address.strip()
    if address.startswith("data:"):
        head, _, data = unquote(address).partition(",")
        with suppress(ValueError):
            return str(crc32(b64decode(data + "==") if head.endswith("base64") else data.encode()))
    if address.startswith("cid:") and resources and (held := resources(address)):
        return str(crc32(held))
    host = _HOST.match(address)
    path = unquote(untracked(address[host.end() if host else 0 :])).replace("\\", "/")
    folder = None if _COUNTED.search(path) else _OWN_FOLDER.match(path, 0, 1000)
    return _UPWARDS.sub("", path[folder.end() if folder else 0 :])


def link_target(address: str) -> str:
    """Return a link's address without the steps up to the site's top, which depend on where the page lies."""
    return _UPWARDS.sub("", address.strip())
