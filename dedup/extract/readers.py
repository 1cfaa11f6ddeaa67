"""The one entrance to all readers, which turns every failure into a status."""

from __future__ import annotations

from importlib import import_module

from dedup.errors import UnreadableError, missing_extra
from dedup.extract import sniff
from dedup.extract.content import Content, needs_password
from dedup.extract.formats import format_named
from dedup.model.documents import MEDIA_FORMATS, Status
from dedup.settings import Reading

_NO_READER = "There is no reader for this format. Save it as PDF or DOCX, or name a Tika server in read.tika_url."


def extract(data: bytes, reading: Reading, hint: str = "") -> Content:
    """Read one document, whatever its name. Every failure is an UnreadableError that names the format."""
    format = "unknown"
    try:
        format = sniff.file_format(data, hint)
        source: object = data
        if format == "zip":
            from dedup.extract.package import Package

            source = package = Package(data, reading)
            format = sniff.package_format(package.archive) or "zip"
        if reader := format_named(format).reader:
            content: Content = import_module(f"dedup.extract.{reader}").read(source, reading)
        else:
            content = _read_other(data, format, reading)
        if not content.text:
            raise UnreadableError(Status.NO_TEXT, _why_no_text(content, reading))
    except UnreadableError as error:
        raise UnreadableError(error.status, error.detail, format) from error
    except MemoryError as error:
        detail = "Reading it takes too much memory. Raise read.memory_mb to read it."
        raise UnreadableError(Status.TOO_LARGE, detail, format) from error
    except BaseException as error:
        # A panic in a Rust library is no Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise _damaged(error, format) from error
    return content


def check_reading(reading: Reading) -> None:
    """Raise UsageError if the settings ask for something that is not installed."""
    from importlib.util import find_spec

    if reading.articles == "trafilatura" and not find_spec("trafilatura"):
        raise missing_extra("articles", 'read.articles = "trafilatura"')
    if reading.ocr:
        from dedup.extract import ocr

        ocr.check(reading)
    if reading.tika_url:
        from dedup.extract import tika

        tika.check(reading)


def _read_other(data: bytes, format: str, reading: Reading) -> Content:
    if format == "encrypted-office":
        raise needs_password()
    if format == "image" and reading.ocr:
        from dedup.extract import ocr

        return ocr.read(data, reading)
    remedy = format_named(format).remedy
    if reading.tika_url and not remedy:
        from dedup.extract import tika

        return tika.read(data, format, reading)
    raise UnreadableError(Status.UNSUPPORTED, remedy or _NO_READER)


def _why_no_text(content: Content, reading: Reading) -> str:
    if content.format not in ("pdf", *MEDIA_FORMATS):
        return "It holds no text. If it should, open it and check; otherwise there is nothing to do."
    if reading.ocr:
        return "OCR found no text in it. If it has some, check read.ocr_languages."
    return "Its pages hold no text. If they are scanned, run with --ocr."


def _damaged(error: BaseException, format: str) -> UnreadableError:
    from dedup.extract.paragraphs import one_line

    cause = one_line(str(error))[:120].rstrip(".") or type(error).__name__
    if format == "zip":  # the library's own words, "not a zip file", would puzzle the owner of a Word document
        cause = "the list of its parts, at its end, cannot be read"
    detail = f"It is damaged or incomplete ({cause}). Open it and save it again, or restore it from a backup."
    return UnreadableError(Status.CORRUPT, detail, format)
