"""A whole PDF file: its pages, properties and traits."""

import logging
import re
import threading
from collections.abc import Iterator
from zlib import crc32

import pypdfium2
import pypdfium2.raw as pdfium

from dedup.errors import UnreadableError
from dedup.extract.content import Content, document_date, needs_password
from dedup.extract.extras import Extras
from dedup.extract.layout import PageLayout, pages_text
from dedup.extract.paragraphs import one_line
from dedup.extract.pdf.annotations import add_annotations
from dedup.extract.pdf.fallback import reread_garbled
from dedup.extract.pdf.lines import Frame, page_of, string_from
from dedup.extract.pdf.scans import has_only_a_stamp, recognise_scanned
from dedup.model.documents import Status
from dedup.settings import ReadSettings

logging.getLogger("pypdfium2").setLevel(logging.ERROR)  # it warns of every form that also has an XFA version

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
_DATE = re.compile(r"(?:D:)?(\d{8})(\d{6}|\d{4})?(?:([+-]\d\d)'?(\d\d)?)?")
# Producers that break a line at an existing hyphen, but do not hyphenate by default.
_WORD_PROCESSOR = re.compile(r"Microsoft.{0,3} (?:Office|Word|PowerPoint|Excel)|for Word|LibreOffice|OpenOffice|Skia")
_PICTURE = re.compile(rb"/Subtype\s*/Image\b")


def read(data: bytes, settings: ReadSettings) -> Content:
    with _PDFIUM, _open(data) as document:
        _refuse_placeholder(document, data)
        pages, comments = _pages(document)
        reread_garbled(data, pages)
        if settings.ocr:
            recognise_scanned(document, pages, settings)
        title, author = _property(document, b"Title"), _property(document, b"Author")
        dated = _date(_property(document, b"ModDate") or _property(document, b"CreationDate"))
        program = _property(document, b"Producer")
        extras = Extras(signature=_is_signed(document), comments=comments).add("pictures", _picture_checksums(data))
    every_line = [line for page in pages for line in page.lines]
    is_scan = _PICTURE.search(data) and has_only_a_stamp(pages)
    text = "" if is_scan else pages_text(pages, typeset=not _WORD_PROCESSOR.search(program))
    kept = {id(line) for page in pages for line in page.lines}
    headers_footers = (line.text for line in every_line if id(line) not in kept)
    extras.add_headers_footers(headers_footers)
    return Content("pdf", text, title, author, dated, extras)


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise needs_password() from error
        raise


def _refuse_placeholder(document: pypdfium2.PdfDocument, data: bytes) -> None:
    """Refuse XFA forms and portfolios. Their one page asks for Adobe Reader, so they would all look identical."""
    if len(document) != 1:
        return
    if pdfium.FPDF_GetFormType(document.raw) == pdfium.FORMTYPE_XFA_FULL:
        raise UnreadableError(Status.UNSUPPORTED, "It is a dynamic XFA form. Print it to PDF from Adobe Reader.")
    if pdfium.FPDFDoc_GetAttachmentCount(document.raw) and b"/Collection" in data:
        raise UnreadableError(Status.UNSUPPORTED, "It is a PDF portfolio. Save the files in it to a folder.")


def _pages(document: pypdfium2.PdfDocument) -> tuple[list[PageLayout], bool]:
    """Return the pages, and whether any has comments. Raw calls spare the cost of wrapper objects."""
    document.init_forms()
    tagged = bool(pdfium.FPDFCatalog_IsTagged(document.raw))
    pages, comments = [], False
    for number in range(len(document)):
        page = pdfium.FPDF_LoadPage(document.raw, number)
        if not page:
            raise ValueError(f"page {number + 1} cannot be loaded")
        try:
            frame = Frame.of(page)
            pages.append(page_of(page, frame, tagged))
            comments |= add_annotations(page, document.formenv, frame, pages[-1].lines)
        finally:
            pdfium.FPDF_ClosePage(page)
    return pages, comments


def _property(document: pypdfium2.PdfDocument, name: bytes) -> str:
    return one_line(string_from(pdfium.FPDF_GetMetaText, document.raw, name))


def _date(text: str) -> float | None:
    if not (found := _DATE.match(text)):
        return None
    day, time, hours, minutes = found.groups()
    return document_date(f"{day}T{time or '00'}{hours or '+00'}{minutes or '00'}")


def _is_signed(document: pypdfium2.PdfDocument) -> bool:
    """Tell whether any signature field has been signed."""
    count = pdfium.FPDF_GetSignatureCount(document.raw)
    fields = (pdfium.FPDF_GetSignatureObject(document.raw, number) for number in range(count))
    return any(pdfium.FPDFSignatureObj_GetContents(field, None, 0) for field in fields)


def _picture_checksums(data: bytes) -> Iterator[int]:
    """Yield a checksum of each picture. Their streams always stand in the file as they are, so no page is searched."""
    end = 0
    while found := _PICTURE.search(data, end):
        start = data.find(b"stream", found.end())
        end = data.find(b"endstream", start)
        if start < 0 or end < 0:
            return
        yield crc32(data[start + len(b"stream") : end].strip())
