"""Folders and parts of sites that a rule applies to, however their names are spelt."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote, unquote_plus

from dedup.model.documents import MEMBER_SEPARATOR
from dedup.sources.names import is_url
from dedup.sources.table import source_type_of

_URL = re.compile(r"\w+:[/\\]*(?:[^/\\?#]*@)?(?P<host>[^/\\?#]*)(?P<path>[^?#]*)\??(?P<query>[^#]*)")
_USUAL_PORT = re.compile(r":(80|443|)$")


class FoldedName(NamedTuple):
    """A path or URL with the differences removed that a file system or web server may ignore."""

    host: str  # empty for a path
    path: str
    parameters: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str) -> FoldedName:
        if not is_url(name) or not (url := _URL.match(name)):
            return cls("", _fold_path(name))
        path = re.sub(r";[^/]*", "", unquote(url["path"]))
        parameters = (_fold_case(unquote_plus(pair)) for pair in url["query"].split("&") if pair)
        return cls(_fold_host(url["host"]), _fold_path("/" + path), tuple(parameters))

    def path_and_parents(self) -> Iterator[str]:
        """Yield its own path, then that of each folder above it."""
        path = self.path
        while path:
            yield path
            path = path.rpartition("/")[0]
        yield ""


class Area:
    """A set of places. It errs towards holding a name, as rules that protect need; `within` is the exact test."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = tuple(sorted(set(names)))
        self._parameters: dict[tuple[str, str], list[tuple[str, ...]]] = {}
        for host, path, parameters in map(FoldedName.of, self.names):
            self._parameters.setdefault((host, path), []).append(parameters)

    @classmethod
    def of(cls, folders: Iterable[str], links: Mapping[str, str]) -> Area:
        """Cover the folders, and every way into them through `links`, which maps each link to its target."""
        names = set(folders)
        if not names:
            return cls()
        names |= {real_name(name, links) for name in names}
        direct = cls(names)
        for link, target in links.items():
            if direct.holds(target):
                names.add(link)
            names.update(link + rest for name in direct.names if (rest := _path_below(name, target)))
        return cls(names)

    def __bool__(self) -> bool:
        return bool(self.names)

    def holds(self, name: str) -> bool:
        if not self.names:
            return False
        place = FoldedName.of(name)
        return any(
            all(any(_begins_with(given, one) for given in place.parameters) for one in wanted)
            for path in place.path_and_parents()
            for wanted in self._parameters.get((place.host, path), ())
        )


def real_name(name: str, links: Mapping[str, str]) -> str:
    """Resolve the links in a name, using also those that a scan met, since their share may not be mounted now."""
    if not source_type_of(name).is_local:
        return name
    for folder in (name, *(name[: found.start()] for found in reversed(list(re.finditer(r"[/\\]", name))))):
        if folder in links:
            return os.path.realpath(links[folder] + name[len(folder) :])
    return os.path.realpath(name)


def _path_below(name: str, folder: str) -> str:
    """Return what follows the folder in a name, or "" if the name does not lie inside it."""
    inner, outer = _fold_path(name), _fold_path(folder)
    return inner[len(outer) :] if inner.startswith(outer + "/") else ""


def _begins_with(parameter: str, wanted: str) -> bool:
    """Tell whether a query parameter falls under `wanted`: `title=HR` also covers `title=HR/Pay` and `title=HR:Pay`."""
    return parameter.startswith(wanted) and not (wanted[-1].isalnum() and parameter[len(wanted) :][:1].isalnum())


def _fold_path(path: str) -> str:
    path = _fold_case(path).replace("\\", "/").replace(MEMBER_SEPARATOR, "/")
    return posixpath.normpath("/" + path.lstrip("/")).rstrip("/")


def _fold_host(host: str) -> str:
    name, colon, port = _USUAL_PORT.sub("", unquote(host).lower()).partition(":")
    with suppress(UnicodeError):
        name = name.encode("idna").decode()
    return name.rstrip(".") + colon + port


def _fold_case(text: str) -> str:
    return text.lower() if text.isascii() else normalize("NFC", text.casefold())
