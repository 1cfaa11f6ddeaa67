"""Notion's HTML and Markdown exports: a file for each page, with the page's id in its name."""

import re
from collections.abc import Iterable
from functools import cache

from dedup.extract.extras import Extras
from dedup.files import printable
from dedup.sources.containers.wikis.export import ORDINARY, Export, ExportFolder, ExportRole, PageContent
from dedup.sources.containers.wikis.html_page import HtmlPage
from dedup.text.dates import written_date

WIKI = "notion"
UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
PAGE_ID = r" [0-9a-f]{32}"

_HAS_ID = re.compile(PAGE_ID)
_NAMED = re.compile(r"(?P<title>.*) (?P<id>[0-9a-f]{32})(?:_all)?\.(?P<type>html|md|csv)", re.DOTALL)
_MARKUPS = {"html": "notion-html", "md": "notion-markdown"}
_PROPERTY = re.compile(r"([^:\n]{1,60}): (.*)")
_DATES = ("last edited time", "last edited", "last updated", "updated", "created time", "created")
_AUTHORS = ("last edited by", "created by")
_TYPED_STAMPS = ("last edited time", "created time", *_AUTHORS)  # HTML gives a property's type, whatever its name
_STAMP_ROWS = {name: f".property-row-{name.replace(' ', '_')}" for name in _TYPED_STAMPS}
_NOT_TEXT = ".table_of_contents, .breadcrumb, .icon, .katex-html"


def recognise(folder: ExportFolder) -> Export | None:
    top = _page_ids_by_folder(folder.files)
    has_index = "index.html" in folder.files and bool(top or "Private & Shared" in folder.folders)
    has_index = has_index and b'id="id::' in folder.read("index.html")
    if not (top or has_index):
        return None

    @cache
    def names(path: str) -> frozenset[str]:
        return frozenset(folder.names(path) if path else folder.files)

    @cache
    def page_ids(path: str) -> dict[str, str]:
        return _page_ids_by_folder(names(path))

    def role(path: str) -> ExportRole | None:
        parent, _, name = path.rpartition("/")
        if found := _NAMED.fullmatch(name):
            title = printable(found["title"])
            if found["type"] in _MARKUPS:
                return ExportRole(WIKI, "", found["id"], _MARKUPS[found["type"]], title)
            is_view = f"{name.removesuffix('.csv')}_all.csv" in names(parent)  # some of the rows of that database
            return None if is_view else ExportRole(WIKI, "", f"{found['id']}/table", title=f"{title}.csv")
        if not parent:
            return ORDINARY
        above, _, page = parent.rpartition("/")
        return ExportRole(WIKI, "", printable(f"{page_ids(above).get(page, page)}/{name}"), title=printable(name))

    return Export(role, top, ("index.html",) if has_index else ())


def _page_ids_by_folder(names: Iterable[str]) -> dict[str, str]:
    """Map the names that pages' folders may have to the pages' ids. Newer exports leave the id out, or shorten it."""
    page_ids = {}
    for name in sorted(filter(_HAS_ID.search, names)):
        if found := _NAMED.fullmatch(name):
            title, id = found["title"], found["id"]
            page_ids.update(dict.fromkeys((title, f"{title} {id}", f"{title} {id[:4]}-{id[-4:]}"), id))
    return page_ids


def read_html(source: str) -> PageContent:
    page = HtmlPage(source)
    stamps = [(name, page.line(f"{row} td")) for name, row in _STAMP_ROWS.items()]
    others = "header .properties tr" + "".join(f":not({row})" for row in _STAMP_ROWS.values())
    properties = [*zip(page.lines(f"{others} > th"), page.lines(f"{others} > td"), strict=False), *stamps]
    title, description = page.line(".page-title") or page.line("title"), page.line(".page-description")
    page.extras.add("other", enumerate([*page.lines(".icon"), *page.classes("header .properties .checkbox")]))
    body = page.text(".page-body" if page.has(".page-body") else "body", _NOT_TEXT)
    return _page(title, properties, f"{description}\n\n{body}", page.extras)


def read_markdown(source: str) -> PageContent:
    from dedup.extract.markdown import markdown_text

    title, body, extras = "", source.replace("\r\n", "\n"), Extras()
    if body.startswith("# "):
        title, _, body = body[2:].partition("\n")
    first, _, rest = body.lstrip("\n").partition("\n\n")
    lines = [_PROPERTY.fullmatch(line) for line in first.splitlines()]
    properties = [(line[1], line[2]) for line in lines if line]
    if len(properties) == len(lines) and any(name.lower() in _DATES + _AUTHORS for name, _ in properties):
        return _page(title.strip(), properties, markdown_text(rest, extras), extras)
    return _page(title.strip(), [], markdown_text(body, extras), extras)


def _page(title: str, properties: list[tuple[str, str]], body: str, extras: Extras) -> PageContent:
    """Build a page from its body and database properties. Those that give its date and author are not its text."""
    values = {name.lower(): value for name, value in properties if value}
    dated = next(filter(None, (written_date(values[name]) for name in _DATES if name in values)), None)
    author = next((values[name] for name in _AUTHORS if name in values), "")
    shown = [f"{name}: {value}" for name, value in properties if value and name.lower() not in _DATES + _AUTHORS]
    return PageContent("\n\n".join([*shown, body]), title, author, dated, extras=extras)
