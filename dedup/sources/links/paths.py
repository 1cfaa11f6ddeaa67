"""From a link as it is written to the scanned files that it leads to."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from urllib.parse import unquote, urljoin

from dedup.extract.formats import format_named
from dedup.model.documents import Document
from dedup.sources.links.file_lookup import FileLookup, folded, folders_around, slashed, top_of
from dedup.sources.names import is_url

_OFFICE_ADDRESS = re.compile(r"^ms-\w+:(?:\w+\|u\|)?", re.IGNORECASE)  # opens an address in Word or Excel
_FILE_ADDRESS = re.compile(r"^(?:file|smb|afp):(?://localhost(?=/))?(/*)", re.IGNORECASE)
_DRIVE = re.compile(r"[a-zA-Z]:/")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]+://")
_SHARING = re.compile(r"^(https://[^/]+)/:\w:/r(?=/)")  # SharePoint's "copy link" puts this before the path
_PLACE_IN_FILE = re.compile(r"[#?].*", re.DOTALL)
_LEFT_OUT = (".md", ".html", ".htm", ".markdown", "/index.html", "/index.htm", "/index.md", "/README.md", "/_index.md")
_WEB_FORMATS = ("html", "mhtml", "md")


class PathResolver:
    def __init__(self, documents: Sequence[Document], links: Mapping[str, str], symbolic: Mapping[str, str]) -> None:
        """`links` has the address at which readers open a folder, and `symbolic` the target of each symbolic link."""
        self.files = FileLookup(documents)
        self._sources = sorted({slashed(it.source).rstrip("/") for it in documents if not it.source_type.is_site})
        self._symbolic = {slashed(link): slashed(target) for link, target in symbolic.items()}
        self._folders = {
            folded(unquote(_plain(address))).rstrip("/"): slashed(folder).rstrip("/")
            for folder, address in links.items()
        }

    def targets(self, reference: str, source: Document) -> list[int]:
        """Return the files that a link in `source` leads to. One that fits a path exactly leads to no namesake."""
        if source.source_type.is_site:
            with suppress(ValueError):
                reference = urljoin(source.name, reference)
        paths = _spellings(_plain(reference), source.format)
        if is_url(paths[0]):
            return next(filter(None, (self._at(it) for path in paths for it in self._mapped(path))), [])
        if source.source_type.is_site or _SCHEME.match(paths[0]):
            return []
        exact = (self._at(it) for path in paths for it in self._places(path, source))
        return next(filter(None, exact), []) or next(filter(None, (self._guess(it, source) for it in paths)), [])

    def _at(self, path: str) -> list[int]:
        found = self.files.at(path)
        if not found and self._symbolic:
            link = next((it for it in (path, *folders_around(path, "")) if it in self._symbolic), None)
            return self.files.at(self._symbolic[link] + path[len(link) :]) if link else []
        return found

    def _mapped(self, address: str) -> Iterator[str]:
        """Yield the path that the settings give an address, if they name a folder that holds it."""
        for start in folders_around(address, "") if self._folders else ():
            if (folder := self._folders.get(folded(start))) is not None:
                yield posixpath.normpath(folder + address[len(start) :])

    def _places(self, path: str, source: Document) -> Iterator[str]:
        """Yield the scanned paths that a link's path can stand for, the likeliest first."""
        name, top = slashed(source.name), top_of(source)
        if not _is_absolute(path):
            if (joined := posixpath.normpath(f"{name.rpartition('/')[0]}/{path}")).startswith(top):
                yield joined
            return
        yield from self._mapped(path)
        yield posixpath.normpath(path)
        if path.startswith("//"):  # a page's link without its scheme
            yield from (it for scheme in ("https:", "http:") for it in self._mapped(scheme + path))
        elif path.startswith("/"):  # from the top of a site or a share, which can be any folder around the document
            yield from (posixpath.normpath(folder + path) for folder in folders_around(name, top))

    def _guess(self, path: str, source: Document) -> list[int]:
        """Find the file that a path on another machine means, by the end of that path."""
        parts = [part for part in path.split("/") if part not in ("", ".", "..")][bool(_DRIVE.match(path)) :]
        ends = ["/".join(parts[start:]) for start in range(len(parts))]
        places = []
        if format_named(source.format).medium == "layout" and parts:  # InDesign looks around the layout first
            near = [*folders_around(slashed(source.name), top_of(source))][:2]
            places = [f"{folder}/{end}" for folder in near for end in (*ends, f"Links/{parts[-1]}")]
        elif not _is_absolute(path) or (path.startswith("//") and source.format in _WEB_FORMATS) or not parts:
            return []
        # A file's name alone says too little, unless it is all of the path.
        places += [f"{top}/{end}" for end in ends[:-1] or ends for top in self._sources if not source.member]
        return next(filter(None, map(self._at, places)), []) or self.files.ending_in(parts, source, fewest=2)


def _plain(reference: str) -> str:
    """Write an address or path with forward slashes, and a file's address as its path."""
    path = _SHARING.sub(r"\1", _OFFICE_ADDRESS.sub("", reference).replace("\\", "/"))
    if not (address := _FILE_ADDRESS.match(path)):
        return path
    slashes, rest = len(address[1]), path[address.end() :]
    if not slashes or _DRIVE.match(rest):
        return rest
    return ("/" if slashes in (1, 3) else "//") + rest


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or bool(_DRIVE.match(path))


def _spellings(path: str, format: str) -> list[str]:
    """List the paths that a link can mean. Programs differ on escaping, so "%" and "#" can be part of a name."""
    bare = unquote(_PLACE_IN_FILE.sub("", path), errors="surrogateescape")
    paths = [bare, unquote(path, errors="surrogateescape"), path, path.rpartition("#")[0]]
    if format in _WEB_FORMATS or is_url(path):
        stem, ending = posixpath.splitext(bare)
        if format == "md" and ending == ".html":  # the page that a site generator makes of a Markdown file
            paths.append(stem + ".md")
        elif not ending[1:].isalpha():
            paths += [bare.rstrip("/") + it for it in _LEFT_OUT]
    return [*dict.fromkeys(filter(None, paths))] or [path]
