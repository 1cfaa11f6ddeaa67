"""DokuWiki's data folder: current pages in `pages`, uploads in `media`, and their change logs."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from dedup.files import printable
from dedup.sources.containers.wikis.dokuwiki_markup import is_page
from dedup.sources.containers.wikis.export import ORDINARY, Export, ExportFolder, ExportRole

WIKI = "dokuwiki"

_ACCESS_PROBE = "dont-panic-if-you-see-this-in-your-logs-it-means-your-directory-permissions-are-correct"
_DATA_LEFT_OUT = {
    *("attic", "cache", "index", "locks", "log", "media_attic", "media_meta", "meta", "tmp"),
    *(".htaccess", "_dummy", "deleted.files", "security.png", "security.xcf"),
    *(f"{_ACCESS_PROBE}.png", f"{_ACCESS_PROBE}.xcf"),
}
_PROGRAM_FOLDERS = ("bin", "conf", "inc", "lib", "vendor")
_PROGRAM_FILES = ("doku.php", "feed.php", "index.php", "install.php", "COPYING", "README", "SECURITY.md", "VERSION")
_PAGES_SAMPLED = 20


def recognise(folder: ExportFolder) -> Export | None:
    if "pages" in folder.folders and _is_data_folder(folder, ""):
        return Export(lambda path: _role(folder, "", "", path), ("pages", "media"), _DATA_LEFT_OUT)
    if "data" in folder.folders and "conf" in folder.folders and _is_data_folder(folder, "data/"):
        # The wiki's own folder. `conf` holds its title, but also password hashes, which must not reach a report.
        title = re.search(rb"\$conf\[.title.\]\s*=\s*['\"](.*)['\"];", folder.read("conf/local.php"))
        space = title[1].decode(errors="replace") if title else ""
        left_out = {*_PROGRAM_FOLDERS, *_PROGRAM_FILES, *(f"data/{name}" for name in _DATA_LEFT_OUT)}
        return Export(lambda path: _role(folder, "data/", space, path.removeprefix("data/")), ("data",), left_out)
    return None


def is_stock_page(id: str) -> bool:
    """Tell whether nearly every DokuWiki has this page, so that it does not show two copies to be of one wiki."""
    return id in ("start", "sidebar") or id.startswith(("wiki:", "playground:"))


def _is_data_folder(folder: ExportFolder, data: str) -> bool:
    names = set(folder.names("data")) if data else folder.folders
    if all(name in names for name in ("pages", "attic", "meta")):
        return True
    sample = islice(_text_files(folder, data + "pages", depth=2), _PAGES_SAMPLED)
    return any(is_page(folder.read(path)) for path in sample)


def _text_files(folder: ExportFolder, path: str, depth: int) -> Iterator[str]:
    names = folder.names(path)
    yield from (f"{path}/{name}" for name in names if name.endswith(".txt"))
    for name in [name for name in names if depth and "." not in name][:_PAGES_SAMPLED]:
        yield from _text_files(folder, f"{path}/{name}", depth - 1)


def _role(folder: ExportFolder, data: str, space: str, path: str) -> ExportRole | None:
    top, _, inner = path.partition("/")
    if inner.rpartition("/")[2] in ("_dummy", "_template.txt", "__template.txt"):
        return None
    id = unquote(printable(inner)).replace("/", ":")
    if top == "pages" and inner.endswith(".txt"):
        id = id.removesuffix(".txt")
        log = folder.read(f"{data}meta/{inner.removesuffix('.txt')}.changes")
        return ExportRole(WIKI, space, id, "dokuwiki", id, *_last_change(log))
    if top == "media" and inner:
        log = folder.read(f"{data}media_meta/{inner}.changes")
        return ExportRole(WIKI, space, f"media:{id}", "", id.rpartition(":")[2], *_last_change(log))
    return ORDINARY


def _last_change(log: bytes) -> tuple[str, float | None]:
    """Return the user and time of a log's last line, whose tab-separated fields are time, address, kind, id, user."""
    fields = log.decode(errors="replace").strip("\r\n").rpartition("\n")[2].split("\t")
    if len(fields) < 5 or not re.fullmatch(r"\d{1,10}", fields[0]):
        return "", None
    return fields[4], float(fields[0])
