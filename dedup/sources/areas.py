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
    """A name with the spellings folded that a file system or web server may take for one thing."""

    host: str  # empty for a path
    path: str
    parameters: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str) -> FoldedName:
        if not is_url(name) or not (url := _URL.match(name)):
            return cls("", _plain_path(name))
        path = re.sub(r";[^/]*", "", unquote(url["path"]))
        parameters = (_folded(unquote_plus(it)) for it in url["query"].split("&") if it)
        return cls(_plain_host(url["host"]), _plain_path("/" + path), tuple(parameters))

    def upwards(self) -> Iterator[str]:
        """Its own path, and that of each folder above it."""
        path = self.path
        while path:
            yield path
            path = path.rpartition("/")[0]
        yield ""


class Area:
    """It errs towards holding a name, so it suits the rules that protect. `within` is the exact test."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = tuple(sorted(set(names)))
        self._parameters: dict[tuple[str, str], list[tuple[str, ...]]] = {}
        for host, path, parameters in map(FoldedName.of, self.names):
            self._parameters.setdefault((host, path), []).append(parameters)

    @classmethod
    def of(cls, folders: Iterable[str], links: Mapping[str, str]) -> Area:
        """The folders, and every way into them through `links`, which maps each link to its target."""
        names = set(folders)
        if not names:
            return cls()
        names |= {real_name(name, links) for name in names}
        direct = cls(names)
        for link, target in links.items():
            if direct.holds(target):
                names.add(link)
            names.update(link + rest for name in direct.names if (rest := _rest(name, target)))
        return cls(names)

    def __bool__(self) -> bool:
        return bool(self.names)

    def holds(self, name: str) -> bool:
        if not self.names:
            return False
        place = FoldedName.of(name)
        return any(
            all(any(_begins_with(given, one) for given in place.parameters) for one in wanted)
            for path in place.upwards()
            for wanted in self._parameters.get((place.host, path), ())
        )


def real_name(name: str, links: Mapping[str, str]) -> str:
    """Without links. Those that a scan met count too, as their share may not be mounted now."""
    if not source_type_of(name).is_local:
        return name
    for folder in (name, *(name[: found.start()] for found in reversed(list(re.finditer(r"[/\\]", name))))):
        if folder in links:
            return os.path.realpath(links[folder] + name[len(folder) :])
    return os.path.realpath(name)


def _rest(name: str, folder: str) -> str:
    """What follows the folder in a name that lies inside it."""
    inner, outer = _plain_path(name), _plain_path(folder)
    return inner[len(outer) :] if inner.startswith(outer + "/") else ""


def _begins_with(parameter: str, wanted: str) -> bool:
    """`title=HR` stands for `title=HR/Pay` and `title=HR:Pay` too."""
    return parameter.startswith(wanted) and not (wanted[-1].isalnum() and parameter[len(wanted) :][:1].isalnum())


def _plain_path(path: str) -> str:
    path = _folded(path).replace("\\", "/").replace(MEMBER_SEPARATOR, "/")
    return posixpath.normpath("/" + path.lstrip("/")).rstrip("/")


def _plain_host(host: str) -> str:
    name, colon, port = _USUAL_PORT.sub("", unquote(host).lower()).partition(":")
    with suppress(UnicodeError):
        name = name.encode("idna").decode()
    return name.rstrip(".") + colon + port


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else normalize("NFC", text.casefold())
