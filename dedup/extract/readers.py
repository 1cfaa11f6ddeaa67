"""The entry point to all readers, which turns every failure into a status."""

from importlib import import_module

from dedup.errors import UnreadableError, missing_extra
from dedup.extract import sniff
from dedup.extract.content import Content, needs_password
from dedup.extract.formats import format_named
from dedup.model.documents import MEDIA_FORMATS, Status
from dedup.settings import ReadSettings

_NO_READER = "There is no reader for this format. Save it as PDF or DOCX, or name a Tika server in read.tika_url."


def extract(data: bytes, settings: ReadSettings, read_as: str = "") -> Content:
    """Read one document, whatever its name. Every failure is an UnreadableError that names the format."""
    format = "unknown"
    try:
        format = sniff.file_format(data, read_as)
        source: object = data
        if format == "zip":
            from dedup.extract.package import Package

            source = package = Package(data, settings)
            format = sniff.package_format(package.archive) or "zip"
        if reader := format_named(format).reader:
            content: Content = import_module(f"dedup.extract.{reader}").read(source, settings)
        else:
            content = _read_other(data, format, settings)
        if not content.text:
            raise UnreadableError(Status.NO_TEXT, _why_no_text(content, settings), format, content.extras.references())
    except UnreadableError as error:
        raise UnreadableError(error.status, error.detail, format, error.references) from error
    except MemoryError as error:
        detail = "Reading it takes too much memory. Raise read.memory_mb to read it."
        raise UnreadableError(Status.TOO_LARGE, detail, format) from error
    except BaseException as error:
        # A panic in a Rust library is no Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise _damage_error(error, format, data) from error
    return content


def check_read_settings(settings: ReadSettings) -> None:
    """Raise UsageError if the settings ask for something that is not installed."""
    from importlib.util import find_spec

    if settings.articles == "trafilatura" and not find_spec("trafilatura"):
        raise missing_extra("articles", 'read.articles = "trafilatura"')
    if settings.ocr:
        from dedup.extract import ocr

        ocr.check(settings)
    if settings.tika_url:
        from dedup.extract import tika

        tika.check(settings)


def _read_other(data: bytes, format: str, settings: ReadSettings) -> Content:
    if format == "encrypted-office":
        raise needs_password()
    if format == "image" and settings.ocr:
        from dedup.extract import ocr

        return _partly_seen(ocr.read(data, settings))
    remedy = format_named(format).remedy
    if settings.tika_url and not remedy:
        from dedup.extract import tika

        return _partly_seen(tika.read(data, format, settings))
    raise UnreadableError(Status.UNSUPPORTED, remedy or _NO_READER)


def _partly_seen(content: Content) -> Content:
    """Note that text is all that OCR and Tika give, so that equal texts do not prove two files the same."""
    content.extras.opaque = True
    return content


def _why_no_text(content: Content, settings: ReadSettings) -> str:
    if content.format not in ("pdf", *MEDIA_FORMATS):
        return "It holds no text. If it should, open it and check; otherwise there is nothing to do."
    if settings.ocr:
        return "OCR found no text in it. If it has some, check read.ocr_languages."
    return "Its pages hold no text. If they are scanned, run with --ocr."


def _damage_error(error: BaseException, format: str, data: bytes) -> UnreadableError:
    from dedup.extract.paragraphs import one_line

    cause = one_line(str(error))[:120].rstrip(".") or type(error).__name__
    if format == "zip":  # the library's own words, "not a zip file", would puzzle the owner of a Word document
        cause, format = "the list of its parts, at its end, cannot be read", sniff.cut_package_format(data)
    detail = f"It is damaged or incomplete ({cause}). Open it and save it again, or restore it from a backup."
    return UnreadableError(Status.CORRUPT, detail, format)
