"""From a link as it is written to the scanned files that it leads to."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from urllib.parse import unquote, urljoin

from dedup.extract.formats import format_named
from dedup.model.documents import Document
from dedup.sources.links.file_lookup import FileLookup, folded, folders_around, slashed, top_of
from dedup.sources.names import is_url

_OFFICE_ADDRESS = re.compile(r"^ms-\w+:(?:\w+\|u\|)?", re.IGNORECASE)  # opens an address in Word or Excel
_FILE_ADDRESS = re.compile(r"^(?:file|smb|afp):(?://localhost(?=/))?(/*)", re.IGNORECASE)
_BACKSLASH = re.compile(r"\\|%5[Cc]")
_DOUBLED = re.compile(r"(?<=.)//+")  # Word's fields write each backslash twice
_DRIVE = re.compile(r"[a-zA-Z]:/")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]+://")
_SHARING = re.compile(r"^(https://[^/]+)/:\w:/r(?=/)")  # SharePoint's "copy link" puts this before the path
_PLACE_IN_FILE = re.compile(r"[#?].*", re.DOTALL)
_LINKED_RANGE = re.compile(r"(?<=\w)![^/]*$")  # as in Budget.xlsx!Sheet1!R1C1
_LEFT_OUT = (".md", ".html", ".htm", ".markdown", "/index.html", "/index.htm", "/index.md", "/README.md", "/_index.md")
_OPENDOCUMENT = ("odt", "odp", "ods")
_WEB_FORMATS = ("html", "mhtml", "md")


class PathResolver:
    def __init__(self, documents: Sequence[Document], links: Mapping[str, str], symbolic: Mapping[str, str]) -> None:
        """`links` has the address at which readers open a folder, and `symbolic` the target of each symbolic link."""
        self.files = FileLookup(documents)
        self._sources = sorted({slashed(it.source).rstrip("/") for it in documents if not it.source_type.is_site})
        self._symbolic = {slashed(link): slashed(target) for link, target in symbolic.items()}
        self._linked_as = {target: link for link, target in self._symbolic.items()}
        self._possible_paths = lru_cache(maxsize=100_000)(self._paths_if_possible)
        self._link_names = {folded(path.rpartition("/")[2]) for path in (*self._symbolic, *self._linked_as)}
        self._folders = {
            folded(unquote(_plain(address))).rstrip("/"): slashed(folder).rstrip("/")
            for folder, address in links.items()
        }

    def targets(self, reference: str, source: Document, guessing: bool = True) -> list[int]:
        """Return the files that a link in `source` leads to. One that fits a path exactly leads to no namesake."""
        if source.source_type.is_site:
            with suppress(ValueError):
                reference = urljoin(source.name, reference)
        elif reference.startswith("[["):
            return self._named(reference[2:-2].partition("#")[0].strip("\\/ "), source)
        elif source.format in _OPENDOCUMENT:  # whose links start inside the file, as if that were a folder
            reference = reference.removeprefix("../")
        if not (paths := self._possible_paths(reference, source.format)):
            return []
        if is_url(paths[0]):
            return next(filter(None, (self.at(it) for path in paths for it in self._mapped(path))), [])
        if source.source_type.is_site or _SCHEME.match(paths[0]):
            return []
        exact = (self.at(it) for path in paths for it in self._places(path, source))
        guessed = (self._guess(path, source) for path in paths if guessing)
        return next(filter(None, chain(exact, guessed)), [])

    def first_target(self, references: Sequence[str], source: Document) -> list[int]:
        """Return the files that a shortcut leads to, which names its target in several ways."""
        found = (self.targets(reference, source, guessing) for guessing in (False, True) for reference in references)
        return next(filter(None, found), [])

    def at(self, path: str) -> list[int]:
        """Return the files at a path. The scan may know them by their real path, or by way of a symbolic link."""
        if (found := self.files.at(path)) or not self._symbolic:
            return found
        real = _replace_start(path, self._symbolic)
        return self.files.at(real) or self.files.at(_replace_start(real, self._linked_as))

    def _paths_if_possible(self, reference: str, format: str) -> list[str]:
        """List the paths that a link can mean, or none if no scanned file has such a name, as for most in a page."""
        paths = _spellings(_plain(reference), format)
        names = {folded(posixpath.normpath(path).rpartition("/")[2]) for path in paths}
        return paths if any(map(self.files.has_name, names)) or not names.isdisjoint(self._link_names) else []

    def _named(self, name: str, source: Document) -> list[int]:
        """Return the nearest file that a Markdown wiki link names."""
        names = (f"{name}.md", f"{name.replace(' ', '-')}.md", name)
        exact = (self.at(place) for it in names for place in self._places(it, source))
        nearest = (self.files.ending_in(it.split("/"), source, it.count("/") + 1) for it in names)
        return next(filter(None, chain(exact, nearest)), [])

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
        places, fewest = [], 2  # a file's name alone says too little
        if format_named(source.format).medium == "layout" and parts:  # InDesign looks around the layout first
            fewest = 3  # and every package has a folder "Links"
            near = [*folders_around(slashed(source.name), top_of(source))][:2]
            places = [f"{folder}/{end}" for folder in near for end in (*ends, f"Links/{parts[-1]}")]
        elif not _is_absolute(path) or (path.startswith("//") and source.format in _WEB_FORMATS) or not parts:
            return []
        places += [
            f"{top}/{end}" for end in ends[: 1 - fewest] or ends[:1] for top in self._sources if not source.member
        ]
        return next(filter(None, map(self.at, places)), []) or self.files.ending_in(parts, source, fewest)


def _replace_start(path: str, replacements: Mapping[str, str]) -> str:
    start = next((it for it in (path, *folders_around(path, "")) if it in replacements), None)
    return replacements[start] + path[len(start) :] if start else path


def _plain(reference: str) -> str:
    """Write an address or path with forward slashes, and a file's address as its path."""
    path = _SHARING.sub(r"\1", _BACKSLASH.sub("/", _OFFICE_ADDRESS.sub("", reference)))
    if not (address := _FILE_ADDRESS.match(path)):
        return path if _SCHEME.match(path) else _DOUBLED.sub("/", path)
    slashes, rest = len(address[1]), _DOUBLED.sub("/", path[address.end() :])
    if not slashes or _DRIVE.match(rest) or rest.startswith("../"):
        return rest
    return ("/" if slashes in (1, 3) else "//") + rest


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or bool(_DRIVE.match(path))


def _spellings(path: str, format: str) -> list[str]:
    """List the paths that a link can mean. Programs differ on escaping, so "%" and "#" can be part of a name."""
    bare = unquote(_PLACE_IN_FILE.sub("", path), errors="surrogateescape")
    paths = [bare, unquote(path, errors="surrogateescape"), path, path.rpartition("#")[0], _LINKED_RANGE.sub("", bare)]
    if format in _WEB_FORMATS or is_url(path):
        stem, ending = posixpath.splitext(bare)
        if format == "md" and ending == ".html":  # the page that a site generator makes of a Markdown file
            paths.append(stem + ".md")
        elif not ending[1:].isalpha():
            paths += [bare.rstrip("/") + it for it in _LEFT_OUT]
    return [*dict.fromkeys(filter(None, paths))] or [path]
