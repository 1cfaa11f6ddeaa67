import io
import random
import zipfile

import pytest
from PIL import Image

from dedup.extract.sniff import media_format, package_format
from tests.extract.builders import BUILDERS, compound_file, zipped
from tests.extract.outcomes import content, refusal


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


def test_a_pdf_may_follow_some_junk():
    assert content(b"HTTP/1.1 200 OK\r\n\r\n" + BUILDERS["pdf"](["Text"])).format == "pdf"


@pytest.mark.parametrize(
    ("data", "format", "status", "remedy"),
    [
        (bytes.fromhex("0606edf5d81d46e5bd31efe7fe74b71d") + b"DOCUMENT", "indd", "unsupported", "export as IDML"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "7z", "unsupported", "Unpack"),
        (compound_file({"VisioDocument": b""}), "visio", "unsupported", "Tika"),
        (compound_file({"EncryptedPackage": b""}), "encrypted-office", "encrypted", "without the password"),
        (random.Random(1).randbytes(5000), "unknown", "unsupported", "PDF or DOCX"),
        (BUILDERS["docx"](["Text"])[:-40], "zip", "corrupt", "backup"),
        (b'<?xml version="1.0"?><stock><item>Beans</item></stock>', "xml", "unsupported", "Tika"),
        (bytes(5000), "unknown", "corrupt", "backup"),
        (b"", "txt", "no-text", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named_with_a_remedy(data, format, status, remedy):
    error = refusal(data)
    assert (error.format, error.status, remedy in error.detail) == (format, status, True)
