"""Confluence's XML exports of a space or a site: `entities.xml`, and attachments stored under numbers."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from dedup.errors import UnreadableError
from dedup.extract.content import document_date
from dedup.sources.containers.wikis.export import ORDINARY, WHOLE_DUMP, DumpedPage, Export, ExportFolder, ExportRole
from dedup.sources.containers.wikis.xml_stream import Chunks, Element, chunks_of, records

WIKI = "confluence"

_ENTITIES = "entities.xml"
_DESCRIPTOR = "exportDescriptor.properties"
# An export of one space may hold only the pages that someone ticked, and does not say.
_SITE_BACKUP = re.compile(rb"^exportType\s*=\s*all\s*$", re.MULTILINE)
_LEFT_OUT = frozenset({_DESCRIPTOR, "config", "plugin-data", "resources"})
_MARKUPS = {"0": "confluence-wiki", "1": "plain", "2": "confluence-storage"}  # by body type


class _ConfluenceObject(Struct, gc=False):
    """A current page or attachment."""

    owner: str  # the id of a page's space, or of an attachment's page
    title: str
    author: str  # a name, or a user's key
    dated: float | None
    version: str


class _Catalogue:
    """All that the export says, except the bodies. Objects come in any order, so this takes a pass of its own."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.pages: dict[str, _ConfluenceObject] = {}
        self.attachments: dict[str, _ConfluenceObject] = {}
        self.spaces: dict[str, str] = {}
        self.users: dict[str, str] = {}
        self.exported: float | None = None
        self.damage: UnreadableError | None = None
        try:
            for element in records(chunks, "object"):
                self._add_object(element)
        except UnreadableError as error:
            self.damage = error

    def _add_object(self, element: Element) -> None:
        kind = element.get("class")
        if kind in ("Page", "BlogPost", "Attachment"):
            if content := _current_object(_properties(element)):
                (self.attachments if kind == "Attachment" else self.pages)[_id(element)] = content
                self.exported = self.exported or document_date(element.getroottree().getroot().get("datetime", ""))
        elif kind == "Space":
            self.spaces[_id(element)] = _properties(element).get("key", "")
        elif kind == "ConfluenceUserImpl":
            self.users[_id(element)] = _properties(element).get("name", "")

    def role(self, id: str, content: _ConfluenceObject, page: _ConfluenceObject, markup: str = "") -> ExportRole:
        author = self.users.get(content.author, content.author)
        space = self.spaces.get(page.owner, page.owner)
        return ExportRole(WIKI, space, id, markup, content.title, author, content.dated)

    def pop_page(self, id: str, markup: str, source: str) -> DumpedPage:
        """Take a page out of the catalogue, and return it with this body."""
        page = self.pages.pop(id)
        role = self.role(id, page, page, markup)
        return DumpedPage(f"{role.space}/{role.title or id}".lstrip("/"), role, source, self.exported)


def pages(chunks: Chunks) -> Iterator[DumpedPage]:
    catalogue = _Catalogue(chunks())
    for element in records(chunks(), "object"):
        if element.get("class") == "BodyContent":
            body = _properties(element)
            if body.get("content") in catalogue.pages:
                source = body.get("body", "").replace("]] >", "]]>")  # how a CDATA section is nested in another
                untyped = "confluence-storage" if source.lstrip().startswith("<") else "confluence-wiki"
                yield catalogue.pop_page(body["content"], _MARKUPS.get(body.get("bodyType", ""), untyped), source)
    for id in list(catalogue.pages):
        yield catalogue.pop_page(id, "plain", "")


def recognise(folder: ExportFolder) -> Export | None:
    if _ENTITIES not in folder.files or not (_DESCRIPTOR in folder.files or "attachments" in folder.folders):
        return None
    if b"<hibernate-generic" not in folder.read(_ENTITIES)[:1024]:
        return None

    @cache  # not read at all for an export without attachments
    def catalogue() -> _Catalogue | None:
        try:
            with folder.open(_ENTITIES) as file:
                found = _Catalogue(chunks_of(file))
        except (OSError, UnreadableError):
            return None
        return None if found.damage else found

    def role(path: str) -> ExportRole | None:
        if path == _ENTITIES and _DESCRIPTOR in folder.files and _SITE_BACKUP.search(folder.read(_DESCRIPTOR)):
            return WHOLE_DUMP
        known = catalogue() if path.startswith("attachments/") and path.count("/") >= 2 else None
        return _attachment_role(folder, known, path) if known else ORDINARY

    return Export(role, ("attachments",), _LEFT_OUT)


def _attachment_role(folder: ExportFolder, catalogue: _Catalogue, path: str) -> ExportRole | None:
    """Return the role of attachments/PAGE/ID/VERSION (no VERSION before Confluence 3), or None if it is not current."""
    _, page_id, id, *version = path.split("/")
    attachment = catalogue.attachments.get(id)
    if not attachment or attachment.owner not in catalogue.pages:
        return None
    if version and version != [attachment.version]:
        # The numbers of the files do not always follow the versions.
        stored = [name for name in folder.names(f"attachments/{page_id}/{id}") if name.isdecimal()]
        if attachment.version in stored or version != [max(stored, key=int, default="")]:
            return None
    return catalogue.role(f"{attachment.owner}/{attachment.title}", attachment, catalogue.pages[attachment.owner])


def _current_object(properties: dict[str, str]) -> _ConfluenceObject | None:
    def first(*names: str) -> str:  # the names changed in Confluence 5
        return next(filter(None, map(properties.get, names)), "").strip()

    if first("originalVersion", "originalVersionId") or first("contentStatus") not in ("", "current"):
        return None
    return _ConfluenceObject(
        first("containerContent", "content", "space"),
        first("fileName", "title"),
        first("lastModifier", "lastModifierName", "creator", "creatorName"),
        document_date(first("lastModificationDate", "creationDate")),
        first("attachmentVersion", "version"),
    )


def _properties(element: Element) -> dict[str, str]:
    """Return an object's values by name. A reference to another object gives that object's id."""
    children = element.iterchildren("property")
    return {child.get("name"): _id(child) if len(child) else child.text or "" for child in children}


def _id(element: Element) -> str:
    return str(element.findtext("id") or "").strip()
