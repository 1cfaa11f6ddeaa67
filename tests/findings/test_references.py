"""Which files a link leads to."""

import plistlib
import struct
import time

import pytest
from msgspec.structs import replace

from dedup.extract.spreadsheet.linked_files import linked_workbook
from dedup.findings.references import find_links
from dedup.model.documents import Document, Status
from dedup.model.findings import Findings, Scan
from dedup.text.reference_lists import packed_references, unpacked_references
from tests.extract import builders
from tests.prose import prose
from tests.sources import builders as exports

LINKS = {"/share": r"\\server\docs", "/share/HR": "https://intra.example/sites/HR/Shared Documents", "/share/IT": "T:"}
SCAN = Scan(["/share"], 0, "", {"links": LINKS}, "", 0.95, 0.9)
FILES = """HR/Café plan.docx, HR/guide.md, HR/C# 100%.pdf, HR/book.xlsx, HR/setup/index.html, HR/Case.txt, HR/case.txt,
IT/guide.md, IT/Team-notes.md, Backup/HR/Café plan.docx, Backup/HR/book.xlsx, Flyer/Links/logo.ai, Other/Links/logo.ai,
Other/Links/photo.ai, pack.zip!/doc/guide.md, pack.zip!/top.md"""
PLAN = "HR/Café plan.docx"


def file(name, *references):
    format, member = name.rpartition(".")[2], name.partition("!/")[2]
    return Document(
        format, member=member, name=f"/share/{name}", source="/share", references=packed_references(references)
    )


@pytest.mark.parametrize(
    ("source", "reference", "expected"),
    [
        ("HR/a.html", "Caf%C3%A9%20plan.docx?web=1#page=2", [PLAN]),
        ("HR/a.html", "CAFE\u0301 PLAN.DOCX", [PLAN]),
        ("HR/a.html", "case.txt", ["HR/case.txt"]),
        ("HR/a.html", "setup/", ["HR/setup/index.html"]),
        ("HR/a.html", "a.html#top", []),
        ("HR/deep/a.html", "/guide", ["HR/guide.md"]),
        ("HR/a.md", "guide.html", ["HR/guide.md"]),
        ("HR/a.md", "[[Guide#Start]]", ["HR/guide.md"]),
        ("HR/a.md", "[[Team notes]]", ["IT/Team-notes.md"]),
        ("IT/a.md", "..%5CHR%5Cbook.xlsx", ["HR/book.xlsx"]),
        ("IT/a.md", "book.xlsx", []),
        ("HR/a.docx", "C# 100%.pdf", ["HR/C# 100%.pdf"]),
        ("HR/a.odt", "../book.xlsx", ["HR/book.xlsx"]),
        ("Backup/a.docx", r"file:///\\SERVER\docs\HR\book.xlsx!Sheet1!R1C1", ["HR/book.xlsx"]),
        ("Backup/a.doc", r"\\\\server\\docs\\HR\\book.xlsx", ["HR/book.xlsx"]),
        ("Backup/a.docx", "file://server/docs/HR/book.xlsx", ["HR/book.xlsx"]),
        ("Backup/a.docx", r"S:\HR\book.xlsx", ["HR/book.xlsx"]),
        ("HR/a.docx", "file:///t:/guide.md", ["IT/guide.md"]),
        ("IT/a.docx", "https://intra.example/:w:/r/sites/HR/Shared%20Documents/Caf%C3%A9%20plan.docx?d=w1", [PLAN]),
        ("IT/a.docx", "https://elsewhere.example/HR/book.xlsx", []),
        ("IT/a.docx", r"C:\Users\ann\book.xlsx", []),
        ("Flyer/a.idml", "file:/Users/ann/Other/Links/logo.ai", ["Flyer/Links/logo.ai"]),
        ("Flyer/a.idml", "file:C:/Art/logo.ai", ["Flyer/Links/logo.ai"]),
        ("Flyer/deep/a.idml", "file:/Users/ann/Job/Links/photo.ai", []),
        ("Flyer/deep/a.idml", "file:/Volumes/Art/Other/Links/photo.ai", ["Other/Links/photo.ai"]),
        ("pack.zip!/doc/a.md", "/top.md", ["pack.zip!/top.md"]),
        ("pack.zip!/a.md", "../HR/guide.md", []),
        ("a.html", "pack.zip", ["pack.zip!/doc/guide.md", "pack.zip!/top.md"]),
        *(
            ("HR/a.md", odd, [])
            for odd in ("/", "[[]]", "file:", "C:/", "//", "http://[", "%", "../" * 9, "!", "\ud800")
        ),
    ],
)
def test_a_link_leads_to_its_target_and_to_no_namesake(source, reference, expected):
    documents = [file(source, reference), *(file(name.strip()) for name in FILES.split(","))]
    linked, _ = find_links(documents, SCAN)
    assert sorted(documents[at].name.removeprefix("/share/") for at in linked) == expected


def test_a_crawled_page_can_need_a_file_and_is_no_target_itself():
    site = "https://intra.example/"
    page = Document(
        "html", name=site + "news", source=site, references=packed_references(["sites/HR/Shared Documents/book.xlsx"])
    )
    assert find_links([page, file("HR/book.xlsx", page.name)], SCAN)[0] == {1: [0]}


def test_a_document_that_cannot_be_read_tonight_still_needs_its_targets():
    before = [replace(file("a.html", "b.txt"), id=1), file("b.txt")]
    now = [replace(file("a.html"), id=1, status=Status.UNREACHABLE), file("b.txt")]
    assert find_links(now, SCAN, Findings(SCAN, before, []))[0] == {1: [0]}


def test_targets_that_are_no_document_are_not_stored():
    written = ["#top", "mailto:a@example.org", "https://example.org/", "data:image/png;base64,AA", "", " a.pdf "]
    assert unpacked_references(packed_references(written)) == ["a.pdf"]


def test_thousands_of_namesakes_cost_no_more_than_other_files():
    documents = [it for n in range(3000) for it in (file(f"{n}/a.docx", "X:/img/a.png"), file(f"{n}/img/a.png"))]
    began = time.process_time()
    assert find_links(documents, SCAN)[0] == {at + 1: [at] for at in range(0, 6000, 2)}
    assert time.process_time() - began < 5


def linked_names(drive, **settings):
    found = drive.scan(**settings).documents.astype(object).fillna("")
    return {row.title or row.document.rpartition("/")[2] for row in found.itertuples() if row.linked_from}


def windows_link(path):
    header = struct.pack("<I16sI", 76, bytes.fromhex("0114020000000000c000000000000046"), 0x88).ljust(76, b"\0")
    return header + struct.pack("<H", len(path)) + path.encode("utf-16-le") + bytes(4)


FIELD = r'<w:p><w:fldSimple w:instr="INCLUDETEXT &quot;Team\\target.txt&quot;"/></w:p>'
ODF_LINK = '<text:p><text:a xmlns:x="http://www.w3.org/1999/xlink" x:href="{}Team/target.txt">Go</text:a></text:p>'
FLAT = (
    f'<?xml version="1.0"?><office:document {builders.OPENDOCUMENT} '
    'office:mimetype="application/vnd.oasis.opendocument.text">'
    f"<office:body><office:text>{ODF_LINK.format('')}</office:text></office:body></office:document>"
)
POINTING = {
    "menu.html": b'<!DOCTYPE html><body><nav><a href="Team/target.txt">Go</a></nav><main><p>Welcome.</p></main>',
    "frames.html": b'<!DOCTYPE html><html><frameset><frame src="Team/target.txt"></frameset></html>',
    "moved.html": b'<!DOCTYPE html><html><head><meta http-equiv="refresh" content="0; URL=Team/target.txt">',
    "based.html": b'<!DOCTYPE html><html><head><base href="Team/"></head><body><a href="target.txt">Go</a>',
    "picture.md": b"![](Team/target.txt)",
    "vault.md": b"See [[Team/target.txt|the plan]].",
    "address.md": b"See [the plan](file:///S:/Team/target.txt).",
    "included.docx": builders.word_package(FIELD),
    "field.rtf": rb'{\rtf1{\field{\*\fldinst HYPERLINK "Team\\\\target.txt"}{\fldrslt Go}}}',
    "flat.fodt": FLAT.encode(),
    "writer.odt": builders.opendocument("text", ODF_LINK.format("../")),
    "layout.idml": builders.indesign_package(
        [], '<Image><Link LinkResourceURI="file:/Users/a/Team/target.txt"/></Image>'
    ),
    "plan.lnk": windows_link(r".\Team\target.txt"),
    "plan.url": b"[InternetShortcut]\r\nURL=file:///S:/Team/target.txt\r\n",
    "plan.webloc": plistlib.dumps({"URL": "file:///Volumes/S/Team/target.txt"}, fmt=plistlib.FMT_BINARY),
    "plan.desktop": b"[Desktop Entry]\nType=Link\nURL[$e]=file:///mnt/s/Team/target.txt\n",
}


def test_each_kind_of_link_is_read_even_from_a_file_without_text(drive):
    for name in ("Team/target.txt", "target.txt", "Old/Team/target.txt"):
        drive.put(name, prose(1))
    for name, data in (POINTING | {"damaged.lnk": b"L\0\0\0", "empty.webloc": b""}).items():
        drive.put(name, data)
    (drive.root / "symbolic.txt").symlink_to(drive.root / "Team/target.txt")
    found = drive.scan().documents.astype(object).fillna("")
    linked = {drive.short(it.document): it.linked_from for it in found.itertuples() if it.linked_from}
    assert [*linked] == ["Team/target.txt"]
    assert set(map(drive.short, linked["Team/target.txt"].split("\n"))) == {*POINTING, "symbolic.txt"}


@pytest.mark.parametrize(
    ("stored", "path"),
    [
        ("\x01\x01Sa\x03b.xls", "S:/a/b.xls"),
        ("\x01\x01@srv\x03a\x03b.xls", "//srv/a/b.xls"),
        ("\x01\x04b.xls", "../b.xls"),
    ],
)
def test_the_path_of_another_workbook_is_decoded(stored, path):
    assert linked_workbook(struct.pack("<HHB", 1, len(stored), 0) + stored.encode() + b"\1\0\0S") == path


ATTACHED = '<a href="attachments/2/77.txt" data-linked-resource-default-alias="Rates.txt">rates</a>'
WIKIS = {
    "confluence-xml": (exports.confluence_xml, '<ac:link><ri:page ri:content-title="Leave plan"/></ac:link>'),
    "confluence-html": (exports.confluence_html, '<a href="Leave-plan_2.html">leave</a>'),
    "mediawiki": (exports.EXPORTS["mediawiki"], "[[leave_plan#Days|leave]]"),
    "redirect": (exports.EXPORTS["mediawiki"], "#REDIRECT [[Leave plan]]"),
    "dokuwiki": (exports.EXPORTS["dokuwiki"], "[[Page2|leave]] [[:page3]]"),
    "dokuwiki-above": (exports.EXPORTS["dokuwiki"], "[[..:team:page2#days]]"),
    "notion": (exports.notion_markdown, f"[leave](Leave%20plan%20{2:032x}.md)"),
    "notion-live": (exports.notion_html, f'<a href="https://www.notion.so/Leave-plan-{2:032x}?pvs=21">leave</a>'),
}


@pytest.mark.parametrize(("export", "link"), WIKIS.values(), ids=WIKIS)
def test_a_wiki_link_leads_to_its_page(drive, export, link):
    drive.put("wiki.zip", exports.zipped(export({1: ("Start", link), 2: ("Leave plan", "Days."), 3: ("Other", "No.")})))
    assert linked_names(drive) in ({"Leave plan"}, {"team:page2"})


def test_an_attachment_is_needed_by_the_page_that_links_to_it(drive):
    attachments = [(2, "77.txt", "Rates.txt", b"Rates."), (2, "78.txt", "Unused.txt", b"Other.")]
    drive.put("wiki.zip", exports.zipped(exports.confluence_html({1: ("A", ATTACHED), 2: ("B", "Text.")}, attachments)))
    assert linked_names(drive) == {"Rates.txt"}


@pytest.mark.parametrize(
    "path", ["display/DOC/Leave+plan", "spaces/DOC/pages/2/Leave", "pages/viewpage.action?pageId=2"]
)
def test_the_address_of_a_live_page_leads_to_its_export(drive, path):
    drive.put("wiki.zip", exports.zipped(exports.confluence_xml({2: ("Leave plan", "Days."), 3: ("Other", "No.")})))
    drive.put("a.md", f"[leave](https://wiki.example/{path})".encode())
    (drive.home / "dedup.toml").write_text('[wikis]\nDOC = "https://wiki.example"\n')
    assert linked_names(drive) == {"Leave plan"}
