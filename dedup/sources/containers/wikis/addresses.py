"""Where a page or attachment is: in which export, and at which address in the live wiki."""

import os
import re
from urllib.parse import quote

from dedup.model.documents import MEMBER_SEPARATOR, Document, Kind, WikiPage
from dedup.sources.containers.wikis import confluence_xml, dokuwiki, notion

DUMP_FORMATS = frozenset({"confluence-xml", "mediawiki"})

_CONFLUENCE_INSIDE = re.compile(r"/entities\.xml!/|/attachments/\d+/")
_NOTION_TOP = re.compile(rf".*/Export-{notion.UUID}|.*?(?=/[^/]*{notion.PAGE_ID}(?:\.html|\.md)?(?:/|$))", re.DOTALL)


def export_of(document: Document, page: WikiPage) -> str:
    """Return a name that the documents of one export share, and those of no other."""
    name = document.name.replace(os.sep, "/")
    if page.wiki == dokuwiki.WIKI:
        own_id, _, member = page.id.partition(MEMBER_SEPARATOR)
        name = name.removesuffix(MEMBER_SEPARATOR + member) if member else name
        return name.rsplit("/", own_id.count(":") + 1 + (document.kind is Kind.PAGE))[0]
    if page.wiki == notion.WIKI:
        top = _NOTION_TOP.match(name)
        return top[0] if top else name.rpartition("/")[0]
    if page.wiki == confluence_xml.WIKI and (inside := _CONFLUENCE_INSIDE.search(name)):
        return name[: inside.start()]
    return name.rpartition("/" if document.format == "confluence-html" else MEMBER_SEPARATOR)[0]


def export_of_dump(dump: Document) -> str:
    """Return what `export_of` gives for the pages in this dump."""
    return dump.name.replace(os.sep, "/").removesuffix("/entities.xml")


def live_address(base: str, document: Document, page: WikiPage) -> str:
    """Return the URL in the live wiki. An attachment leads to the page that it is on, or in DokuWiki to the file."""
    base = re.sub(r"/(?:index\.php|doku\.php)?$", "", base)
    own_id = page.id.partition("/")[0].removesuffix("!")
    if page.wiki == confluence_xml.WIKI:
        if own_id.isdecimal():
            return f"{base}/pages/viewpage.action?pageId={own_id}"
        return f"{base}/display/{quote(page.space)}/{quote(document.title, safe='')}"
    if page.wiki == notion.WIKI:
        return f"{base}/{quote(own_id)}"
    if page.wiki == dokuwiki.WIKI:
        if document.kind is Kind.PAGE:
            return f"{base}/doku.php?id={quote(own_id, safe=':')}"
        return f"{base}/lib/exe/fetch.php?media={quote(own_id.removeprefix('media:'), safe=':')}"
    title = quote(document.title.replace(" ", "_"), safe=":/")
    return f"{base}/{title}" if base.endswith("/wiki") else f"{base}/index.php?title={title}"
