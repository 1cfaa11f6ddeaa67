"""A whole PDF file: its pages, properties and traits."""

import io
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
from dedup.extract.history import pdf_history
from dedup.extract.layout import PageLayout, pages_text
from dedup.extract.layout.columns import cell_columns, placed_order
from dedup.extract.paragraphs import one_line
from dedup.extract.pdf.annotations import file_checksum
from dedup.extract.pdf.calls import name_from, stream_from, string_from
from dedup.extract.pdf.fallback import reread_garbled
from dedup.extract.pdf.fonts import use_own_fonts
from dedup.extract.pdf.gibberish import refuse_gibberish, unmapped_characters
from dedup.extract.pdf.pages import read_pages
from dedup.extract.pdf.pictures import Pictures, has_pictures
from dedup.extract.pdf.scans import has_only_a_stamp, recognise_scanned
from dedup.model.documents import Status
from dedup.settings import ReadSettings

logging.getLogger("pypdfium2").setLevel(logging.ERROR)  # it warns of every form that also has an XFA version

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
_DATE = re.compile(r"(?:D:)?(\d{8})(\d{6}|\d{4})?(?:([+-]\d\d)'?(\d\d)?)?")
# Producers that break a line at an existing hyphen, but do not hyphenate by default.
_WORD_PROCESSOR = re.compile(r"Microsoft.{0,3} (?:Office|Word|PowerPoint|Excel)|for Word|LibreOffice|OpenOffice|Skia")
_RIGHTS_MANAGED = (
    "It is protected by rights management. Open it with an account that may, and save an unprotected copy."
)


def read(data: bytes, settings: ReadSettings) -> Content:
    with _PDFIUM, _open(data) as document:
        _refuse_placeholder(document, data)
        document.init_forms()
        extras, pictures = _document_extras(document), Pictures()
        pages = read_pages(document, extras, pictures, even_without_text=settings.ocr)
        extras.add("pictures", pictures.others(_decrypted(document, data)) if pages else ())
        reread_garbled(data, pages, extras)
        if settings.ocr:
            recognise_scanned(document, pages, settings)
        title, author = _property(document, b"Title"), _property(document, b"Author")
        created = _property(document, b"CreationDate")
        dated = _date(_property(document, b"ModDate") or created)
        program = _property(document, b"Producer")
    refuse_gibberish(pages, settings)
    is_scan = has_only_a_stamp(pages) and has_pictures(data)
    text = "" if is_scan else _text(pages, extras, typeset=not _WORD_PROCESSOR.search(program))
    return Content("pdf", text, title, author, dated, extras, history=pdf_history(data, created))


def _text(pages: list[PageLayout], extras: Extras, typeset: bool) -> str:
    """Return the text, and add to the extras what it does not show."""
    every_line = [line for page in pages for line in page.lines]
    text = pages_text(pages, typeset)
    kept = {id(line) for page in pages for line in page.lines}
    extras.add_headers_footers(line.text for line in every_line if id(line) not in kept)
    extras.add("other", [cell_columns(pages) or "", unmapped_characters(pages)])
    extras.add("formatting", map(placed_order, pages))
    return text


def _open(data: bytes) -> pypdfium2.PdfDocument:
    use_own_fonts()
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise needs_password() from error
        raise


def _refuse_placeholder(document: pypdfium2.PdfDocument, data: bytes) -> None:
    """Refuse files whose one page only asks for another viewer, so that they would all look identical."""
    if len(document) != 1:
        return
    if pdfium.FPDF_GetFormType(document.raw) == pdfium.FORMTYPE_XFA_FULL:
        raise UnreadableError(Status.UNSUPPORTED, "It is a dynamic XFA form. Print it to PDF from Adobe Reader.")
    names = [string_from(pdfium.FPDFAttachment_GetName, attachment) for attachment in _attachments(document)]
    if names and (b"/EncryptedPayload" in data or any(name.startswith("MicrosoftIRMServices") for name in names)):
        raise UnreadableError(Status.ENCRYPTED, _RIGHTS_MANAGED)
    if names and b"/Collection" in data:
        raise UnreadableError(Status.UNSUPPORTED, "It is a PDF portfolio. Save the files in it to a folder.")


def _attachments(document: pypdfium2.PdfDocument) -> list[object]:
    count = pdfium.FPDFDoc_GetAttachmentCount(document.raw)
    return [pdfium.FPDFDoc_GetAttachment(document.raw, number) for number in range(count)]


def _document_extras(document: pypdfium2.PdfDocument) -> Extras:
    extras = Extras(signature=_is_signed(document)).add("attachments", map(file_checksum, _attachments(document)))
    for number in range(pdfium.FPDF_GetXFAPacketCount(document.raw)):
        if name_from(pdfium.FPDF_GetXFAPacketName, document.raw, number) in ("datasets", ""):  # "" is all in one
            extras.add("other", [crc32(stream_from(pdfium.FPDF_GetXFAPacketContent, document.raw, number))])
    return extras.add("other", _scripts(document))


def _scripts(document: pypdfium2.PdfDocument) -> Iterator[str]:
    for number in range(pdfium.FPDFDoc_GetJavaScriptActionCount(document.raw)):
        action = pdfium.FPDFDoc_GetJavaScriptAction(document.raw, number)
        script = string_from(pdfium.FPDFJavaScriptAction_GetScript, action)
        pdfium.FPDFDoc_CloseJavaScriptAction(action)
        yield script


def _decrypted(document: pypdfium2.PdfDocument, data: bytes) -> bytes:
    """Return the bytes to search for pictures. Those of a copy-protected file differ every time it is saved."""
    if pdfium.FPDF_GetSecurityHandlerRevision(document.raw) < 0 or not has_pictures(data):
        return data
    copy = io.BytesIO()
    document.save(copy, flags=pdfium.FPDF_REMOVE_SECURITY)
    return copy.getvalue()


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
