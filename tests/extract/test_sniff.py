import io
import random
import zipfile

import pytest
from PIL import Image

from dedup.extract.sniff import media_format, package_format
from tests.extract.builders import BUILDERS, compound_file, zipped
from tests.extract.outcomes import content, refusal
from tests.sources.builders import read, write
from tests.sources.builders import zipped as stored


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "ICO"])
def test_pictures_are_known_by_their_first_bytes(kind):
    file = io.BytesIO()
    Image.new("RGB", (32, 32)).save(file, kind)
    assert media_format(file.getvalue()[:4096]) == "image"


@pytest.mark.parametrize(
    ("head", "format"),
    [
        (b"\0\0\0\x18ftypmp42", "video"),
        (b"\0\0\0\x18ftypheic", "image"),
        (b"\0\0\0\x18ftypM4A ", "audio"),
        (b"ID3\x03\0", "audio"),
        (b'<?xml version="1.0"?>\n<svg xmlns="">', "image"),
        ("Good morning. ".encode("utf-16") * 40, None),
        (("G" + "x" * 93).encode("utf-16-le") * 9, None),
        (b"The wide world", None),
    ],
)
def test_media_are_told_from_text(head, format):
    assert media_format(head) == format


def test_a_zip_file_of_documents_is_no_package():
    assert package_format(zipfile.ZipFile(io.BytesIO(zipped({"word/letter.docx": "", "mimetype": "x"})))) is None


@pytest.mark.parametrize(
    "markup", ["<p>Some text</p>", "<!-- saved -->\n<DIV>Some text", "<?xml version='1.0'?><html>Some text"]
)
def test_fragments_are_html(markup):
    found = content(markup)
    assert (found.format, found.text) == ("html", "Some text")


@pytest.mark.parametrize("rename", [str.lower, lambda name: name.replace("/", "\\")])
def test_a_workbook_is_known_however_its_parts_are_spelled(rename):
    archive = zipfile.ZipFile(io.BytesIO(BUILDERS["xlsx"](["Text"])))
    parts = {"[Content_Types].xml": "<Types/>"} | {name: archive.read(name) for name in archive.namelist()}
    found = content(zipped({rename(name).replace("xl/", "XL/"): data for name, data in parts.items()}))
    assert (found.format, found.text) == ("xlsx", "Text")


def test_a_package_is_known_by_the_type_of_its_main_part():
    types = '<Override PartName="/book.xml" ContentType="application/vnd.x.spreadsheetml.sheet.main+xml"/>'
    assert package_format(zipfile.ZipFile(io.BytesIO(zipped({"book.xml": "", "[Content_Types].xml": types})))) == "xlsx"


@pytest.mark.parametrize("format", ["docx", "xlsx", "pptx", "odt", "epub"])
def test_a_document_that_is_cut_off_is_listed_as_what_it_was(format, tmp_path):
    [(document, _)] = read(write(tmp_path, {"cut": BUILDERS[format](["Text"])[:-40]}))
    assert (document.format, document.status) == (format, "corrupt")


def test_a_cut_document_does_not_pass_for_an_archive_inside_it():
    inner = zipped({"note.txt": "Text"})
    data = stored({"word/document.xml": "<x/>", "word/embeddings/a.zip": inner}, method=zipfile.ZIP_STORED)
    error = refusal(data[: data.index(inner) + len(inner) + 10])
    assert (error.format, error.status) == ("docx", "corrupt")


def test_a_pdf_may_follow_some_junk():
    assert content(b"HTTP/1.1 200 OK\r\n\r\n" + BUILDERS["pdf"](["Text"])).format == "pdf"


@pytest.mark.parametrize(
    ("data", "format", "status", "remedy"),
    [
        (bytes.fromhex("0606edf5d81d46e5bd31efe7fe74b71d") + b"DOCUMENT", "indd", "unsupported", "export as IDML"),
        (b"!BDN\0\0\0\0SM\x17\0", "pst", "unsupported", "mailbox"),
        (b"From a@example.org Mon Jun  1 10:00:00 2009\nTo: b\n\nHello\n\n" * 2, "mbox", "unsupported", "mailbox"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "7z", "unsupported", "Unpack"),
        (compound_file({"VisioDocument": b""}), "visio", "unsupported", "Tika"),
        (compound_file({"EncryptedPackage": b""}), "encrypted-office", "encrypted", "without the password"),
        (random.Random(1).randbytes(5000), "unknown", "unsupported", "PDF or DOCX"),
        (BUILDERS["docx"](["Text"])[:-40], "docx", "corrupt", "backup"),
        (b'<?xml version="1.0"?><stock><item>Beans</item></stock>', "xml", "unsupported", "Tika"),
        (bytes(5000), "unknown", "corrupt", "backup"),
        (b"", "txt", "no-text", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named_with_a_remedy(data, format, status, remedy):
    error = refusal(data)
    assert (error.format, error.status, remedy in error.detail) == (format, status, True)
