import io
import shutil

import pypdfium2
import pytest
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from dedup.errors import UsageError
from dedup.extract import ocr
from dedup.extract.readers import check_read_settings
from dedup.settings import ReadSettings
from tests.extract import builders
from tests.extract.outcomes import content, paragraphs, refusal

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
TEXT = [
    "Claims for travel costs must reach the finance team within thirty days of the return journey. Attach every "
    "receipt, name the project that pays, and ask your manager to sign the form.",
    "Amounts in other currencies are converted at the rate of the day on which they were paid.",
]


@pytest.fixture(scope="module")
def printed():
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    rows = [row for paragraph in TEXT for row in [*simpleSplit(paragraph, "Helvetica", 12, 450), ""]]
    for number, row in enumerate(rows):
        canvas.drawString(72, 740 - 16 * number, row)
    canvas.drawString(72, 40, "Page 1 of 1")
    canvas.save()
    return buffer.getvalue()


def scanned(printed, kind, turn=0.4):
    picture = pypdfium2.PdfDocument(printed)[0].render(scale=200 / 72, grayscale=True).to_pil()
    file = io.BytesIO()
    picture.rotate(turn, fillcolor=255).save(file, kind, resolution=200)
    return file.getvalue()


@needs_tesseract
@pytest.mark.parametrize("kind", ["PDF", "TIFF", "PNG", "JPEG", "BMP", "GIF", "WEBP"])
def test_a_scanned_page_gives_the_text_of_its_word_original(printed, kind):
    assert paragraphs(scanned(printed, kind), ocr=True) == paragraphs(builders.docx(TEXT))


@pytest.mark.parametrize(("kind", "status"), [("PDF", "no-text"), ("PNG", "unsupported")])
def test_without_ocr_a_scan_is_listed_with_the_hint(printed, kind, status):
    error = refusal(scanned(printed, kind))
    assert (error.status, "--ocr" in error.detail) == (status, True)


def test_only_pages_without_text_are_recognised(printed, monkeypatch):
    document = pypdfium2.PdfDocument(printed)
    document.import_pages(pypdfium2.PdfDocument(scanned(printed, "PDF")))
    document.new_page(595, 842)
    document.save(file := io.BytesIO())
    line = b'<p><span class="ocr_line" title="bbox 300 900 900 950">Scanned</span></p>'
    monkeypatch.setattr(ocr, "_tesseract", lambda *_: line)
    assert content(file.getvalue(), ocr=True).text.split("\n") == [*TEXT, "Scanned"]


@needs_tesseract
def test_tesseract_is_stopped_at_the_time_limit(printed):
    assert refusal(scanned(printed, "PNG"), ocr=True, seconds=0.001).status == "timed-out"


@needs_tesseract
def test_a_missing_language_is_named_before_the_scan():
    check_read_settings(ReadSettings(ocr=True))
    with pytest.raises(UsageError, match="no language 'xyz'"):
        check_read_settings(ReadSettings(ocr=True, ocr_languages="eng+xyz"))


def test_a_missing_program_is_named_before_the_scan(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="apt install tesseract-ocr"):
        check_read_settings(ReadSettings(ocr=True))
