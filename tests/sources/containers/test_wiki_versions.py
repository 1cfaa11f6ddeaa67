import os

import pytest

from dedup.model.documents import Entry, Part
from dedup.sources.containers.wiki_versions import current_documents, document_of
from tests.sources import builders
from tests.sources.builders import EXPORTS, read, under, write, zipped


def pages(ids, text="Text"):
    return {id: (f"Page {id}", text) for id in ids}


def current(folder, base_urls=None, whole=False):
    return current_documents([document for document, _ in read(folder)], base_urls or {}, [str(folder)] * whole)


def of_status(documents, status):
    return [document for document in documents if document.status == status]


def top_folders(documents, folder):
    return sorted(os.path.relpath(document.name, folder)[:3] for document in documents)


def age(folder):
    for path in folder.rglob("*"):
        os.utime(path, (1_000_000_000, 1_000_000_000))


def test_a_part_gets_its_name_and_the_facts_of_its_file():
    entry = Entry("/share/a.zip", "/share", modified_ns=5 * 10**9, file_id="7")
    document = document_of(entry, Part("txt", member="b.txt", size=3, title="B"))
    assert (document.name, document.path, document.source) == ("/share/a.zip!/b.txt", "/share/a.zip", "/share")
    assert (document.modified, document.file_id, document.size, document.title) == (5, "7", 3, "B")


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("pack", [True, False])
@pytest.mark.parametrize("kind", EXPORTS)
def test_the_pages_that_a_newer_export_lacks_stay_unless_it_is_whole_and_are_then_listed(tmp_path, kind, pack, whole):
    old, new = EXPORTS[kind](pages(range(1, 11))), EXPORTS[kind](pages(range(1, 7)))
    age(write(tmp_path, {"old.zip": zipped(old, (2020, 1, 1, 0, 0, 0))} if pack else under("old", old)))
    write(tmp_path, {"new.zip": zipped(new)} if pack else under("new", new))
    documents, left_out = current(tmp_path, whole=whole)
    assert (top_folders(documents, tmp_path), left_out) == (["new"] * 6 + ["old"] * 4, 6)
    assert top_folders(of_status(documents, "removed"), tmp_path) == ["old"] * 4 * whole


@pytest.mark.parametrize("pack", [True, False])
def test_a_confluence_site_backup_is_known_to_be_whole_but_need_not_have_attachments(tmp_path, pack):
    attachments = "".join(
        builders.confluence_object("Attachment", page + 7, title=title, containerContent=page, version="1")
        for page, title in ((1, "kept.txt"), (2, "gone.txt"))
    )
    old = builders.confluence_xml(pages([1, 2]), attachments) | {
        "attachments/1/8/1": "Text",
        "attachments/2/9/1": "Text",
    }
    new = builders.confluence_xml(pages([1]), exported="2024-04-01 02:00:00")
    new["exportDescriptor.properties"] = "#Mon Apr 01\r\nexportType=all\r\n"
    write(tmp_path, {"old.zip": zipped(old), "new.zip": zipped(new)} if pack else under("old", old) | under("new", new))
    statuses = {document.title: document.status for document in current(tmp_path)[0]}
    assert statuses == {"Page 1": "ok", "kept.txt": "ok", "Page 2": "removed", "gone.txt": "removed"}


def test_a_page_that_was_renamed_is_not_a_copy_of_itself(tmp_path):
    new = builders.confluence_xml(pages([1, 2]) | {3: ("New title", "Text")}, exported="2024-04-01 02:00:00")
    write(tmp_path, {"old.zip": zipped(builders.confluence_xml(pages([1, 2, 3]))), "new.zip": zipped(new)})
    assert top_folders(current(tmp_path)[0], tmp_path) == ["new"] * 3


def test_the_date_of_export_beats_the_files_date(tmp_path):
    new = builders.confluence_html(pages([1]), [(1, "8.txt", "a.txt", "New")], exported="Mar 08, 2024 02:00")
    old = builders.confluence_html(pages([1]), [(1, "8.txt", "a.txt", "Old")])
    age(write(tmp_path, under("new", new)))
    write(tmp_path, under("old", old))
    assert top_folders(current(tmp_path)[0], tmp_path) == ["new", "new"]


def test_media_that_a_whole_dokuwiki_copy_lacks_are_listed(tmp_path):
    files = EXPORTS["dokuwiki"](pages([1]))
    age(write(tmp_path / "old", files | {"data/media/a/b.txt": "Old", "data/media/c.zip": zipped({"d/e.txt": "Old"})}))
    write(tmp_path / "new", files)
    assert top_folders(of_status(current(tmp_path, whole=True)[0], "removed"), tmp_path) == ["old", "old"]


def test_deleting_the_latest_page_does_not_make_a_dump_look_older(tmp_path):
    latest = builders.mediawiki_page(9, "Deleted since", (20, "Text"))
    age(write(tmp_path, {"old.xml": builders.mediawiki(pages([1, 2]), latest)}))
    write(tmp_path, {"new.xml": builders.mediawiki(pages([1, 2]))})
    assert top_folders(current(tmp_path)[0], tmp_path) == ["new", "new", "old"]


@pytest.mark.parametrize(("kind", "name"), [("confluence-xml", "entities.xml"), ("mediawiki", "dump.xml")])
def test_pages_missing_from_a_cut_off_dump_do_not_count_as_deleted(tmp_path, kind, name):
    files = EXPORTS[kind](pages([1, 2]) | pages([3], "CUT"))
    age(write(tmp_path / "old", files))
    dump = write(tmp_path / "new", files) / name
    if kind == "confluence-xml":  # name the space before the cut
        space = builders.confluence_object("Space", 1, key="DOC")
        dump.write_text(dump.read_text().replace("<object", space + "<object", 1))
    dump.write_bytes(dump.read_bytes().partition(b"CUT")[0])
    documents, left_out = current(tmp_path, whole=True)
    assert not of_status(documents, "removed")
    assert ([document.title for document in documents], left_out) == (["Page 1", "Page 2", "", "Page 3"], 2)


def test_a_partial_export_replaces_only_the_pages_that_it_repeats(tmp_path):
    partial = builders.confluence_xml(pages([1, 9]), exported="2024-04-01 02:00:00")
    write(tmp_path, {"old.zip": zipped(builders.confluence_xml(pages(range(1, 6)))), "new.zip": zipped(partial)})
    documents, left_out = current(tmp_path)
    assert (top_folders(documents, tmp_path), left_out) == (["new"] * 2 + ["old"] * 4, 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (builders.confluence_xml(pages([1])), builders.confluence_xml(pages([1]), key="HR")),
        (builders.confluence_xml(pages([1])), builders.confluence_xml({1: ("Another wiki's", "Text")})),
        ({"a.xml": builders.mediawiki(pages([1]))}, {"a.xml": builders.mediawiki(pages([1]), host="hr.example.org")}),
        (builders.notion_markdown(pages([1])), builders.notion_markdown(pages([2]))),
        (
            builders.dokuwiki({"start": ("Start", "A"), "wiki/syntax": ("Syntax", "B"), "pump": ("Pump", "C")}),
            builders.dokuwiki({"start": ("Start", "D"), "wiki/syntax": ("Syntax", "B"), "leave": ("Leave", "E")}),
        ),
    ],
)
def test_different_wikis_do_not_hide_one_another(tmp_path, one, other):
    assert current(write(tmp_path, under("one", one) | under("other", other)))[1] == 0


@pytest.mark.parametrize(
    ("kind", "link"),
    [
        ("confluence-xml", "/pages/viewpage.action?pageId=12"),
        ("confluence-html", "/pages/viewpage.action?pageId=12"),
        ("mediawiki", "/index.php?title=Page_12"),
        ("notion-html", "/0000000000000000000000000000000c"),
        ("dokuwiki", "/doku.php?id=team:page12"),
    ],
)
def test_a_base_url_for_the_exports_path_gives_live_links(tmp_path, kind, link):
    write(tmp_path, {"export.zip": zipped(EXPORTS[kind](pages([12]))), "loose.txt": "Text"})
    documents, _ = current(tmp_path, {str(tmp_path / "export.zip"): "https://wiki.example.org/"})
    assert [document.link for document in documents] == ["https://wiki.example.org" + link, ""]


def test_a_base_url_can_be_given_for_a_space_key(tmp_path):
    write(tmp_path, builders.confluence_html(pages([12]), [(12, "8.txt", "a.txt", "Text")]))
    documents, _ = current(tmp_path, {"DOC": "https://wiki.example.org", "HR": "https://hr.example.org"})
    assert [document.link for document in documents] == ["https://wiki.example.org/pages/viewpage.action?pageId=12"] * 2
