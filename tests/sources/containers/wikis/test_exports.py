import bz2
import gzip
import lzma
import unicodedata
import zipfile
from datetime import UTC, datetime

import pytest

from dedup.errors import UnreadableError
from dedup.model.documents import Kind, Status
from dedup.sources.containers.wikis.xml_stream import records
from tests.outside import FORMATS, WIKI_EXPORTS, expectations, needs_files
from tests.sources import builders
from tests.sources.builders import (
    EXPORTS,
    confluence_object,
    confluence_page,
    read,
    texts_by_title,
    under,
    write,
    zipped,
)

PAGES = {11: ("Boiler care", "Close the valve."), 12: ("Pump", "Prime the pump.")}
EDITED = datetime(2024, 2, 3, 10, tzinfo=UTC).timestamp()


def folded(text):
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def facts(found):
    rows = [(doc.page.wiki, doc.page.space, doc.page.id, doc.kind, doc.title, doc.author, text) for doc, text in found]
    return sorted(rows)


@pytest.fixture(params=["zipped", "unpacked"])
def read_export(request, tmp_path):
    return lambda files: read(write(tmp_path, {"export.zip": zipped(files)} if request.param == "zipped" else files))


@needs_files
@pytest.mark.parametrize("name", WIKI_EXPORTS)
def test_real_exports_read_as_expected_zipped_or_not(name, tmp_path):
    case = expectations()[name]
    found = read(FORMATS / case["file"])
    text = folded(" ".join(text for _, text in found))
    assert [phrase for phrase in case["contains"] if folded(phrase) not in text] == []
    assert [phrase for phrase in case["lacks"] if folded(phrase) in text] == []
    assert sum(document.kind is Kind.PAGE for document, _ in found) == case["documents"]
    if case["file"].endswith(".zip"):
        with zipfile.ZipFile(FORMATS / case["file"]) as archive:
            archive.extractall(tmp_path)
        assert facts(read(tmp_path)) == facts(found)


HTML_PAGE = (
    "<h2>Café</h2><p>Ask <a href='rota.html'>Zoë</a> <b>first</b> &amp; wait.</p><ul><li>Свежий хлеб</li></ul>"
    "<table><tr><th>Drink</th><th>Price</th></tr><tr><td>抹茶</td><td>€4</td></tr></table>"
)
ONE_PAGE = {
    "confluence-xml": HTML_PAGE.replace(
        "<a href='rota.html'>Zoë</a>", '<ac:link><ri:page ri:content-title="Zoë"/></ac:link>'
    ),
    "confluence-html": HTML_PAGE,
    "mediawiki": "== Café ==\nAsk [[Rota|Zoë]] '''first''' &amp; wait.\n* Свежий хлеб\n"
    "{|\n! Drink !! Price\n|-\n| 抹茶 || €4\n|}\n[[Category:Kitchen]]",
    "notion-html": HTML_PAGE,
    "notion-markdown": "## Café\n\nAsk [Zoë](Rota.md) **first** & wait.\n\n- Свежий хлеб\n\n"
    "| Drink | Price |\n|---|---|\n| 抹茶 | €4 |",
    "dokuwiki": "===== Café =====\nAsk [[rota|Zoë]] **first** & wait.\n\n  * Свежий хлеб\n\n"
    "^ Drink ^ Price ^\n| 抹茶 | €4 |",
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_one_page_reads_alike_from_every_wiki(kind, read_export):
    ((document, text),) = read_export(EXPORTS[kind]({11: ("Frühstück", ONE_PAGE[kind])}))
    heading = ["Frühstück"] if kind == "dokuwiki" else []  # there the title is the text's first heading
    wanted = [*heading, "Café", "Ask Zoë first & wait.", "Свежий хлеб", "Drink", "Price", "抹茶", "€4"]
    assert (document.kind, document.title, text.split("\n")) == (Kind.PAGE, "Frühstück", wanted)


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_may_be_the_source_itself(kind, tmp_path):
    found = read(write(tmp_path, {"export.zip": zipped(EXPORTS[kind](PAGES))}) / "export.zip")
    assert {doc.title: text.splitlines()[-1] for doc, text in found} == dict(PAGES.values())


@pytest.mark.parametrize("kind", EXPORTS)
def test_each_page_is_one_document_with_the_same_identity_zipped_or_not(kind, tmp_path):
    files = EXPORTS[kind](PAGES)
    unpacked = read(write(tmp_path / "this week", files))
    packed = read(write(tmp_path / "next", {"a.zip": zipped({"b.zip": zipped(under("folder", files))})}))
    assert facts(packed) == facts(unpacked)
    assert {(doc.kind, doc.title, text.splitlines()[-1]) for doc, text in packed} == {
        (Kind.PAGE, *page) for page in PAGES.values()
    }


@pytest.mark.parametrize("kind", EXPORTS)
def test_other_files_beside_an_export_stay_ordinary(kind, read_export):
    files = EXPORTS[kind](PAGES)
    top = "".join(next(iter(files)).partition("/")[:2]) if kind in ("confluence-html", "dokuwiki") else ""
    found = read_export(files | {f"{top}notes.txt": "Mine", f"{top}Letters/a.txt": "Mine"})
    assert [doc.kind for doc, text in found if text == "Mine"] == [Kind.FILE, Kind.FILE]


def test_folders_that_only_resemble_an_export_lose_nothing(read_export):
    names = ["index.html", "Report_2024.html", "styles/a.txt", "images/b.txt", "pages/c.txt", "meta/d.txt"]
    names += ["entities.xml", "attachments/1/2/3", "config/e.txt", "conf/f.txt", "data/g.txt", "lib/h.txt"]
    assert [doc.kind for doc, _ in read_export(dict.fromkeys(names, "Text"))] == [Kind.FILE] * len(names)


def test_confluence_xml_gives_current_pages_and_blog_posts_only(read_export):
    extra = (
        confluence_page(21, "History", "Old", originalVersion=11)
        + confluence_page(22, "History", "Old", originalVersionId="11")
        + confluence_page(23, "Draft", "Unfinished", contentStatus="draft")
        + confluence_page(24, "Trash", "Gone", contentStatus="deleted")
        + confluence_page(25, "Comment", "Nice", kind="Comment")
        + confluence_page(26, "News", "Bell\x07 <![CDATA[a < b]]>", kind="BlogPost", originalVersionId="")
        + confluence_object("Page", 27, title="Bodiless", space=1)
    )
    found = read_export(builders.confluence_xml({11: PAGES[11]}, extra))
    assert texts_by_title(found) == {"Boiler care": "Close the valve.", "News": "Bell a < b", "Bodiless": ""}
    first = found[0][0]
    assert first.name.endswith("entities.xml!/DOC/Boiler care")
    assert (first.author, first.dated, first.page.space, first.page.id) == ("ines", EDITED, "DOC", "11")


def test_confluence_xml_gives_current_attachments_under_their_names(read_export):
    extra = (
        confluence_object("Attachment", 31, title="plan.md", containerContent=11, version="2")
        + confluence_object("Attachment", 32, title="plan.md", containerContent=11, originalVersion=31)
        + confluence_object("Attachment", 33, title="trash.txt", containerContent=11, contentStatus="deleted")
        + confluence_object("Attachment", 34, fileName="renumbered.txt", content=11, attachmentVersion="5")
        + confluence_object("Attachment", 35, title="on a draft.txt", containerContent=99, version="1")
    )
    stored = {"11/31/1": "Old", "11/31/2": "*New*", "11/33/1": "Gone", "11/34/1": "Kept", "99/35/1": "Unseen"}
    found = read_export(builders.confluence_xml(PAGES, extra) | under("attachments", stored))
    attachments = [(doc, text) for doc, text in found if doc.kind is Kind.ATTACHMENT]
    assert texts_by_title(attachments) == {"plan.md": "New", "renumbered.txt": "Kept"}
    assert all(doc.member.endswith(doc.title) for doc, _ in attachments if doc.member)


def test_a_cut_off_confluence_export_keeps_its_first_pages_and_all_attachments(read_export):
    files = builders.confluence_xml(PAGES) | {"attachments/12/31/1": "Attached"}
    files["entities.xml"] = files["entities.xml"].partition("Prime")[0]
    found = {(text, doc.status) for doc, text in read_export(files)}
    assert found == {("Close the valve.", Status.OK), ("Attached", Status.OK), ("", Status.CORRUPT)}


def test_confluence_html_gives_the_last_listed_version_of_an_attachment(read_export):
    attachments = [(11, "902.txt", "R&D plan.txt", "Old"), (11, "901.txt", "R&D plan.txt", "New")]
    body = '<div class="toc-macro">Contents</div><p>Close the valve.</p>'
    found = read_export(builders.confluence_html({11: ("Boiler care", body)}, attachments))
    assert texts_by_title(found) == {"Boiler care": "Close the valve.", "R&D plan.txt": "New"}
    assert (found[0][0].author, found[0][0].dated) == ("Ines", EDITED - 10 * 3600)


def test_confluence_html_from_before_version_4(read_export):
    footer = "<table><tr><td>Document generated by Confluence on Mar 11, 2013 16:17</td></tr></table>"
    page = (
        '<title>Handbook : Pump</title><table><tr><td class="pagebody"><div class="pageheader">Handbook : Pump</div>'
        '<div class="pagesubheading">This page last changed on Nov 03, 2011 by <font>ines</font>.</div>'
        f"<p>Prime the pump.</p></td></tr></table>{footer}"
    )
    files = {"index.html": f'<a href="Pump.html">Pump</a>{footer}', "Pump.html": page, "styles/site.css": "a {}"}
    ((document, text),) = read_export(files)
    assert (document.kind, document.title, document.author, text) == (Kind.PAGE, "Pump", "ines", "Prime the pump.")


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lzma.compress, lambda data: data.decode().encode("utf-16")]
)
def test_mediawiki_gives_the_latest_revision_in_any_order_and_packing(pack, read_export):
    history = builders.mediawiki_page(1, "Talk:Pump", (2, "Old"), (3, "Newest"), (1, "Oldest"))
    ((document, text),) = read_export({"dump": pack(builders.mediawiki({}, history, version="0.3"))})
    assert (document.title, document.author, document.dated, text) == ("Talk:Pump", "Editor 3", EDITED, "Newest")


def test_redirects_are_listed_but_are_not_copies_of_each_other(read_export):
    found = read_export({"dump.xml": builders.mediawiki({1: ("A", "#REDIRECT [[C]]"), 2: ("B", "#REDIRECT [[C]]")})})
    assert [(doc.status, doc.digest) for doc, _ in found] == [(Status.NO_TEXT, "")] * 2


def test_a_dump_never_loads_external_entities(tmp_path):
    secret = write(tmp_path, {"secret.txt": "Hidden"}) / "secret.txt"
    declared = f'<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    dump = declared + builders.mediawiki({1: ("A", "Shown MARK")}).replace(b"MARK", b"&e;")
    texts = [element.xpath("string()") for element in records(iter([dump]), "{*}text")]
    assert texts == ["Shown "]


def test_forbidden_characters_are_dropped_wherever_the_chunks_end():
    data = "<a><b>é&#x1;\x02&#27;&#10;\uffff&amp;z</b></a>".encode()
    for size in range(3, len(data)):
        chunks = (data[start : start + size] for start in range(0, len(data), size))
        assert [element.text for element in records(chunks, "b")] == ["é   \n&z"]


@pytest.mark.parametrize("end", [b"", b"<<</b></a>"])
def test_a_damaged_record_is_never_given_in_part(end):
    texts = []
    with pytest.raises(UnreadableError, match="damaged or cut off"):
        texts.extend(element.text for element in records(iter([b"<a><b>one</b><b>two</b><b>thr" + end]), "b"))
    assert texts == ["one", "two"]


def test_records_that_were_read_are_not_kept():
    chunks = iter([b"<a>", *[b"<b><c>text</c></b>"] * 100, b"</a>"])
    assert max(len(element.getparent()) for element in records(chunks, "b")) <= 3


@pytest.mark.parametrize("folder", [builders.notion_name(11, "Boiler care"), "Boiler care"])
def test_notion_gives_subpages_attachments_and_each_database_once(folder, read_export):
    table = builders.notion_name(13, "Tasks")
    inner = builders.notion_markdown({12: PAGES[12]}) | {
        "a.txt": "Attached",
        f"{table}.csv": "View",
        f"{table}_all.csv": "All",
    }
    found = read_export(builders.notion_markdown({11: PAGES[11]}) | under(folder, inner))
    assert texts_by_title(found) == dict(PAGES.values()) | {"a.txt": "Attached", "Tasks.csv": "All"}
    assert [doc.page.id for doc, _ in found if doc.title == "a.txt"] == [f"{11:032x}/a.txt"]


def test_notion_properties_give_date_and_author_and_the_rest_is_text(read_export):
    rows = [
        ("last_edited_time", "Geändert", "@February 3, 2024 10:00 AM"),
        ("created_by", "Von", "Ines"),
        ("select", "Status", "Open"),
    ]
    table = "".join(
        f'<tr class="property-row-{kind}"><th>{name}</th><td>{value}</td></tr>' for kind, name, value in rows
    )
    lines = "Last edited time: February 3, 2024 10:00 AM\nCreated by: Ines\nStatus: Open\n\nBody"
    found = read_export(builders.notion_html({1: ("A", "Body")}, table) | builders.notion_markdown({2: ("B", lines)}))
    assert [(doc.dated, doc.author, text) for doc, text in found] == [(EDITED, "Ines", "Status: Open\nBody")] * 2


def test_a_dokuwiki_installation_gives_pages_and_media_but_no_configuration(read_export):
    program = {"conf/local.php": "$conf['title'] = 'Plant';", "conf/users.auth.php": "ines:hash", "doku.php": "<?php"}
    files = builders.dokuwiki({"team/caf%C3%A9": ("Menu", "Soup")}) | {"data/media/team/a.txt": "Attached"} | program
    found = sorted(read_export(files), key=lambda row: row[0].page.id)
    assert [(doc.page.space, doc.page.id) for doc, _ in found] == [
        ("Plant", "media:team:a.txt"),
        ("Plant", "team:café"),
    ]
    assert (found[1][0].author, found[1][0].dated) == ("ines", EDITED)


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("====== Pump ======\nPrime it.", "dokuwiki"),
        ("Intro\n==== Pump ====\n  * Prime [[pump|it]].", "dokuwiki"),
        ("Pump\n==========\nPrime it.\n==========", "txt"),
        ("Log\n===== Run 1 =====\nPassed.", "txt"),
    ],
)
def test_a_lone_dokuwiki_page_is_known_by_its_markup(text, format, read_export):
    assert [(doc.format, doc.page) for doc, _ in read_export({"page.txt": text})] == [(format, None)]
