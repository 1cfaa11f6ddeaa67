"""From a wiki's link, or a live page's address, to the exported page or attachment that it leads to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote, unquote_plus

from dedup.model.documents import Document, Kind, WikiPage
from dedup.sources.containers.wikis import confluence_xml, dokuwiki, notion
from dedup.sources.containers.wikis.addresses import export_of
from dedup.sources.links.file_lookup import folded
from dedup.sources.names import is_url

_NOTION_ID = re.compile(r"notion\.(?:so|site|com)/[^?#]*([0-9a-f]{32})")
_CONFLUENCE_ID = re.compile(r"/spaces/[^/]+/pages/(\d+).*|/pages/viewpage\.action\?(?:.*&)?pageId=(\d+).*")
_CONFLUENCE_PAGE = "/pages/viewpage.action?pageId="
_Name = tuple[str, str, str]  # the wiki, the space, and a title or an id


class WikiResolver:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._named: defaultdict[_Name, list[int]] = defaultdict(list)
        self._live: defaultdict[str, list[int]] = defaultdict(list)
        for at, document in enumerate(documents):
            if not (page := document.page):
                continue
            is_page = document.kind is Kind.PAGE
            by_title = is_page and page.wiki not in (dokuwiki.WIKI, notion.WIKI)
            self._named[page.wiki, page.space, _key(document.title if by_title else page.id)].append(at)
            if document.link and (is_page or page.wiki == dokuwiki.WIKI):  # other attachments have their page's
                self._live[_address_key(document.link)].append(at)
                base, is_confluence, _ = document.link.partition(_CONFLUENCE_PAGE)
                if is_confluence:
                    self._live[_key(f"{base}/display/{page.space}/{document.title}")].append(at)

    def targets(self, reference: str, source: Document) -> list[int]:
        if not self._named:
            return []
        if is_url(reference):
            id = _NOTION_ID.search(reference)
            return self._named.get((notion.WIKI, "", id[1]), []) if id else self._live.get(_address_key(reference), [])
        if not (page := source.page) or source.kind is not Kind.PAGE:
            return []
        named = (
            self._named.get((page.wiki, space, _key(name))) for space, name in self._names(reference, source, page)
        )
        found = next(filter(None, named), [])
        if len(found) > 1:  # two wikis can share a space's key
            return [at for at in found if self._export(self._documents[at]) == self._export(source)] or found
        return found

    def _names(self, reference: str, source: Document, page: WikiPage) -> Iterator[tuple[str, str]]:
        """Yield each space and name that a link can mean, the likeliest first."""
        name = reference.partition("#")[0].strip()
        if page.wiki == dokuwiki.WIKI:
            yield from ((page.space, id) for id in _dokuwiki_ids(name, page.id))
        elif page.wiki == confluence_xml.WIKI:
            yield from ((page.space, it) for it in (reference, f"{page.id}/{reference}"))
            name, _, file = name.partition("^")
            for space, _, title in ((page.space, "", name), name.partition(":")):
                if not file:
                    yield space, title
                for at in self._named.get((page.wiki, space, _key(title or source.title)), ()) if file else ():
                    if holder := self._documents[at].page:
                        yield space, f"{holder.id}/{file}"
        elif page.wiki != notion.WIKI:
            is_subpage = name.startswith(("/", "../"))
            yield page.space, posixpath.normpath(f"{source.title}/{name}") if is_subpage else name

    @staticmethod
    def _export(document: Document) -> str:
        return export_of(document, document.page) if document.page else ""


def _dokuwiki_ids(name: str, own_id: str) -> list[str]:
    """List the ids that a link can mean. One without a colon, or with dots first, starts in the page's namespace."""
    is_media, name = name.startswith("{{"), name.removeprefix("{{").partition("?")[0].strip()
    if name.startswith("~"):
        name = f"{own_id}:{name[1:]}"
    elif name.startswith(".") or ":" not in name:
        name = f"{own_id.rpartition(':')[0]}:" + re.sub(r"^(\.+)(?=[^:.])", r"\1:", name)
    id = posixpath.normpath("/" + name.replace(":", "/").lstrip("/"))[1:].replace("/", ":")
    if is_media:
        return [f"media:{id}"]
    return [f"{id}:start".lstrip(":"), f"{id}:{id.rpartition(':')[2]}", id] if name.endswith(":") else [id]


def _key(name: str) -> str:
    return " ".join(folded(name).replace("_", " ").split())


def _address_key(url: str) -> str:
    address = _CONFLUENCE_ID.sub(lambda id: _CONFLUENCE_PAGE + (id[1] or id[2]), url.partition("#")[0])
    return _key(unquote_plus(address) if "/display/" in address else unquote(address))
