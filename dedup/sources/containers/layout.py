"""How to read each file, judging by the export that its folder belongs to. Drives and archives share this."""

from __future__ import annotations

from typing import NamedTuple

from dedup.sources.containers.wikis import confluence_html, confluence_xml, dokuwiki, notion
from dedup.sources.containers.wikis.export import ORDINARY, Export, ExportFolder

_RECOGNISERS = (confluence_xml.recognise, confluence_html.recognise, dokuwiki.recognise, notion.recognise)


class ExportPosition(NamedTuple):
    """Where a folder stands: in which export, if any, and at which path from the export's top."""

    export: Export | None = None
    path: str = ""

    def read_as(self, name: str) -> str | None:
        """Return how to read the file of this name, or None if it is left out."""
        if self.export:
            role = None if self.leaves_out(name) else self.export.role(self.path + name)
            if role is not ORDINARY:
                return role.encoded() if role else None
        return read_as_by_name(name)

    def leaves_out(self, name: str) -> bool:
        return self.export is not None and self.path + name in self.export.left_out

    def enter(self, name: str) -> ExportPosition | None:
        """Return the position of a subfolder, or None if it does not belong to the same export."""
        if self.export and (self.path or name in self.export.folders):
            return ExportPosition(self.export, f"{self.path}{name}/")
        return None


def position_of(folder: ExportFolder, inherited: ExportPosition | None) -> ExportPosition:
    exports = (export for recognise in _RECOGNISERS if (export := recognise(folder)))
    return inherited or ExportPosition(next(exports, None))


def read_as_by_name(name: str) -> str:
    return "markdown" if name.lower().endswith((".md", ".markdown")) else ""
