"""Who a report is for, how they reach the documents, and how the documents are named to them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from dedup.model.decisions import Decision
from dedup.model.documents import MEMBER_SEPARATOR, Document, Kind
from dedup.model.findings import Findings
from dedup.report.table import Link
from dedup.settings import Settings
from dedup.sources.names import last_part
from dedup.sources.protocol import link_to


class View(Struct, frozen=True):
    links: dict[str, str] = {}
    identity: str = ""  # of the index, which gives the document ids in the Review sheet their meaning
    scope: str = ""  # says which part of the findings this is; empty for all of them
    published: bool = False  # for the team, and not for the account that scans

    @classmethod
    def of(cls, settings: Settings, identity: str = "") -> View:
        return cls(settings.links, identity)

    def address(self, path: str) -> str:
        """Return the URL at which readers open a file, folder or web page."""
        return link_to(path, self.links)

    def link(self, document: Document, text: str) -> Link:
        """Link to a document: to its archive if it is in one, and to the live wiki page where that is known."""
        return Link(text, self.address(document.link or document.path))

    def named(self, document: Document) -> tuple[Link, str]:
        """Return two cells: the short name as a link, and the folder, as copies tend to share their name."""
        return self.link(document, short_name(document)), short_folder(document)

    def located(self, document: Document) -> tuple[str, Link]:
        """Return two narrower cells: name with folder, and a link apart, as LibreOffice does not wrap a link's text."""
        return f"{short_name(document)}\nin {short_folder(document)}", self.link(document, "open")


class Report(NamedTuple):
    """All that the tables are made from."""

    findings: Findings
    view: View = View()
    trail: Sequence[Decision] = ()
    other_decisions: Sequence[Decision] = ()  # those that no Review row shows


def team_view(settings: Settings, identity: str = "", scope: str = "") -> View:
    return View(settings.links, identity, scope, published=True)


def short_name(document: Document) -> str:
    """Return a page's title, or else the file's name. A file's title is part of its content, and often a leftover."""
    return document.title if document.title and document.kind is Kind.PAGE else last_part(document.name)


def short_folder(document: Document) -> str:
    """Return the folder that holds a document, from the source's own name on."""
    if document.source_type.is_site:
        return document.name.partition("//")[2].rstrip("/").rsplit("/", 1)[0]
    name = document.name
    return _short_folder(name[: max(name.rfind("/"), name.rfind(os.sep)) + 1], document.source)


@lru_cache(maxsize=10_000)
def _short_folder(folder: str, source: str) -> str:
    folder = os.path.dirname(folder).removesuffix(MEMBER_SEPARATOR[0])
    return folder.removeprefix(os.path.dirname(source)).lstrip(os.sep) or last_part(folder)
