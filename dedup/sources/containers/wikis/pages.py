"""From a page's source to its part and text."""

import hashlib
from collections.abc import Callable

from dedup.extract.extras import Extras
from dedup.extract.paragraphs import one_line, tidy
from dedup.extract.placeholders import take_placeholders, without_placeholders
from dedup.model.documents import Kind, Part, Status, WikiPage
from dedup.sources.containers.wikis import confluence_html, confluence_markup, dokuwiki_markup, mediawiki_markup, notion
from dedup.sources.containers.wikis.export import DumpedPage, ExportRole, PageContent
from dedup.text.decoding import decode

_MARKUPS: dict[str, Callable[[str], PageContent]] = {
    "confluence-html": confluence_html.read_page,
    "confluence-storage": confluence_markup.read_storage,
    "confluence-wiki": confluence_markup.read_wiki_markup,
    "dokuwiki": dokuwiki_markup.read_page,
    "mediawiki": mediawiki_markup.read_page,
    "notion-html": notion.read_html,
    "notion-markdown": notion.read_markdown,
    "plain": PageContent,
}


def read_page(data: bytes, role: ExportRole) -> tuple[Part, str]:
    """Read a page that has a file of its own."""
    return _part(data, decode(data), role, role.markup)


def read_stray_page(data: bytes) -> tuple[Part, str] | None:
    """Read a DokuWiki page outside its wiki, where only its markup shows what it is. Return None for other files."""
    return read_page(data, ExportRole(markup="dokuwiki")) if dokuwiki_markup.is_page(data) else None


def dumped_part(dumped: DumpedPage, format: str) -> tuple[Part, str]:
    part, text = _part(dumped.source.encode(), dumped.source, dumped.role, format, dumped.exported)
    part.member = dumped.member
    if not text:  # pages that hold the same macro or redirect, and nothing else, are not copies of each other
        part.digest = ""
    return part, text


def _part(data: bytes, source: str, role: ExportRole, format: str, exported: float | None = None) -> tuple[Part, str]:
    status, detail = Status.NO_TEXT, "The page is empty, or holds only macros, pictures or a redirect."
    try:
        page = _MARKUPS[role.markup](source)
    except RecursionError:
        page = PageContent("")
        status, detail = Status.CORRUPT, "Its markup is nested too deeply. Correct it in the wiki."
    extras = page.extras or Extras()
    text = tidy(take_placeholders(page.text, extras))
    part = Part(
        format,
        kind=Kind.PAGE,
        digest=hashlib.sha256(data).hexdigest(),
        size=len(data),
        title=one_line(without_placeholders(page.title) or role.title),
        author=one_line(page.author or role.author),
        dated=page.dated or role.dated,
        traits=extras.traits(),
        page=WikiPage(role.wiki, role.space, role.id, page.exported or exported) if role.wiki else None,
        references=extras.references(),
    )
    if not text:
        part.status, part.detail = status, detail
    return part, text
