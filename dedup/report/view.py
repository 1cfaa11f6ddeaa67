"""Who a report is for: how they reach the documents, and which sheets they get."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from urllib.parse import quote

from msgspec import Struct

from dedup.files import within
from dedup.model.documents import MEMBER_SEPARATOR, Document, Kind, is_url
from dedup.report.table import Link
from dedup.settings import Settings

# Letters beyond ASCII stay as they are, as Excel does not read their escapes in a file link as UTF-8.
_UNSAFE_IN_PATH = re.compile('[\x00-\x1f"#%<>?\\[\\]^`{}\x7f\ufffe\uffff\ud800-\udfff]')
_UNSAFE_IN_URL = re.compile('[\x00-\x20"<>\x7f\ufffe\uffff\ud800-\udfff]')


class View(Struct, frozen=True):
    links: dict[str, str] = {}
    identity: str = ""  # of the index, which gives the document ids in the Review sheet their meaning
    scope: str = ""  # says which part of the findings this is; empty for all of them
    sheets: frozenset[str] | None = None  # those that the team may see; None for the account that scans

    @classmethod
    def of(cls, settings: Settings, identity: str = "") -> View:
        return cls(settings.links, identity)

    @property
    def published(self) -> bool:
        return self.sheets is not None

    def address(self, path: str) -> str:
        """The URL at which readers open a file, folder or web page."""
        if is_url(path):
            return _UNSAFE_IN_URL.sub(_escaped, path)
        mount = (
            max((mount for mount in self.links if within(path, (mount,))), key=len, default=None)
            if self.links
            else None
        )
        if mount is not None:
            rest = path[len(mount.rstrip("/" + os.sep)) :]
            base = self.links[mount].rstrip("/\\")
            if is_url(base):
                return self.address(base) + quote(os.fsencode(rest.replace(os.sep, "/")))
            path = base + rest
        if path.startswith("/") and not path.startswith("//"):
            return "file://" + _quoted(path).replace("\\", "%5C")
        return "file:///" + _quoted(path.replace("/", "\\"))  # as Excel itself writes links to shares and drives

    def link(self, document: Document, text: str) -> Link:
        """A member of an archive opens the archive, and a wiki page the live wiki where that is known."""
        return Link(text, self.address(document.link or document.path))

    def named(self, document: Document) -> tuple[Link, str]:
        """Its short name as a link, and its folder, as copies tend to share their name."""
        return self.link(document, short_name(document)), short_folder(document)

    def located(self, document: Document) -> tuple[str, Link]:
        """The same in less width. The link stands apart, since LibreOffice does not wrap a link's text."""
        return f"{short_name(document)}\nin {short_folder(document)}", self.link(document, "open")


def short_name(document: Document) -> str:
    """A page's title, or else the file's name. A file's title is part of its content, and often a leftover."""
    if document.title and document.kind is Kind.PAGE:
        return document.title
    return last_part(document.name)


def last_part(name: str) -> str:
    return os.path.basename(name.rstrip("/")) or name


def short_folder(document: Document) -> str:
    """The folder that holds it, from the source's own name on."""
    if document.is_web:
        return document.name.partition("//")[2].rstrip("/").rsplit("/", 1)[0]
    name = document.name
    return _short_folder(name[: max(name.rfind("/"), name.rfind(os.sep)) + 1], document.source)


@lru_cache(maxsize=10_000)
def _short_folder(folder: str, source: str) -> str:
    folder = os.path.dirname(folder).removesuffix(MEMBER_SEPARATOR[0])
    return folder.removeprefix(os.path.dirname(source)).lstrip(os.sep) or last_part(folder)


def _quoted(path: str) -> str:
    """Spaces are the common case, and need no callback."""
    return _UNSAFE_IN_PATH.sub(_escaped, path).replace(" ", "%20")


def _escaped(match: re.Match[str]) -> str:
    return quote(os.fsencode(match[0]), safe="")
