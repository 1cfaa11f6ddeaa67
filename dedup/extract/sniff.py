"""Detection of a file's format from its bytes. File names are never trusted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from typing import IO

from dedup.extract.formats import FORMATS
from dedup.extract.mime_headers import is_from_mailbox, mime_format
from dedup.model.documents import MEDIA_FORMATS

_HEAD = 4096
_FIRST_PARTS = 100


def _signatures(names: Iterable[str]) -> re.Pattern[bytes]:
    """Join these formats' patterns, each in a group that is named after its format."""
    groups = (b"(?P<_%b>%b)" % (name.replace("-", "_").encode(), FORMATS[name].magic) for name in names)
    return re.compile(b"|".join(groups), re.DOTALL)


_ALL_SIGNATURES = _signatures(name for name, format in FORMATS.items() if format.magic)
_MEDIA_SIGNATURES = _signatures(name for name in FORMATS if name in MEDIA_FORMATS)
_OLE_STREAMS = {stream: name for name, format in FORMATS.items() for stream in format.ole_streams}
_MAIN_PARTS = {part: name for name, format in FORMATS.items() for part in format.zip_parts}
_MEDIA_TYPES = {start: name for name, format in FORMATS.items() for start in format.zip_mimetypes}

_LATE_PDF = re.compile(rb"%PDF-\d\.\d\s.*?\d+ \d+ obj", re.DOTALL)  # readers allow a kilobyte of junk before it
_TAGGED_TEXT = re.compile(rb"<(?:ASCII|ANSI|UNICODE|SJIS|GB18030|BIG5|KSC5601)-(?:WIN|MAC)>")
_FIELD_OR_ENVELOPE = re.compile(rb"[\w.$-]+:|From ")
_PROLOGUE = re.compile(rb"(?:\s+|<\?.*?>|<!--.*?-->)*+", re.DOTALL)
_PAGE_START = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_HTML_TAG = re.compile(
    rb"<(?:/?(?:a|article|b|blockquote|br|center|div|dl|em|font|form|h[1-6]|header|hr|i|img|li|link|main|meta|nav|ol|p"
    rb"|pre|script|section|span|strong|style|table|td|title|tr|u|ul))(?:\s[^<>]*|/)?>",
    re.IGNORECASE,
)
_MARKDOWN_LINE = re.compile(rb"^(?:#{1,6} \S|```)", re.MULTILINE)
_NOT_IN_TEXT = bytes([*range(7), *range(14, 26), *range(28, 32)])

_MAIN_TYPES = {b"wordprocessingml": "docx", b"presentationml": "pptx", b"spreadsheetml": "xlsx"}
_MAIN_TYPE = re.compile(rb"(%b)\.\w+\.main\+xml" % b"|".join(_MAIN_TYPES))
_MAIN_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}


def media_format(head: bytes) -> str | None:
    """Return "image", "audio" or "video", or None for any other file. The first 4 KB are enough."""
    return _format_by(_MEDIA_SIGNATURES, head)


def mailbox_format(head: bytes) -> str | None:
    """Return the format of a file that begins as a mailbox does, or None."""
    return "pst" if _format_by(_ALL_SIGNATURES, head) == "pst" else "mbox" if is_from_mailbox(head) else None


def cut_package_format(data: bytes) -> str:
    """Return the format of a ZIP file whose directory is lost, by the names that stand before its parts."""
    position = 0
    names: list[str] = []
    while (position := data.find(b"PK\x03\x04", position)) >= 0 and len(names) < _FIRST_PARTS:
        length, extra = (int.from_bytes(data[position + at : position + at + 2], "little") for at in (26, 28))
        start = position + 30
        names.append(data[start : start + length].decode("latin-1"))
        inside = start + length + extra
        if names[-1] == "mimetype":
            return next((it for begins, it in _MEDIA_TYPES.items() if data.startswith(begins, inside)), "zip")
        if names[-1] == "[Content_Types].xml" and (main := _MAIN_TYPE.search(_inflated(data, inside))):
            return _MAIN_TYPES[main[1]]
        position = inside + int.from_bytes(data[position + 18 : position + 22], "little")
    if format := next(filter(None, map(_MAIN_PARTS.get, names)), None):
        return format
    folders = (name.partition("/")[0] for name in names if name.endswith((".xml", ".rels")))
    return next(filter(None, map(_MAIN_FOLDERS.get, folders)), "zip")


def _inflated(data: bytes, start: int) -> bytes:
    packed = data[start : start + _HEAD]
    try:
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, 64 * _HEAD)
    except zlib.error:
        return packed


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    """Open a ZIP file. In one that is cut off, zipfile can take the directory of an archive inside it for its own."""
    archive = zipfile.ZipFile(stream)
    if min((part.header_offset for part in archive.filelist), default=0) > 0:
        stream.seek(0)
        if cut_package_format(stream.read(16 * _HEAD)) not in ("zip", package_format(archive)):
            raise zipfile.BadZipFile("the list of its parts, at its end, is missing")
    return archive


def package_format(archive: zipfile.ZipFile) -> str | None:
    """Return the format of a document that is a ZIP file of parts, or None for a plain ZIP file."""
    names = archive.NameToInfo
    for name, format in _MAIN_PARTS.items():
        if name in names:
            return format
    if "mimetype" in names and not names["mimetype"].flag_bits & 1:
        with archive.open("mimetype") as file:
            media_type = file.read(100).strip()
        return next((format for start, format in _MEDIA_TYPES.items() if media_type.startswith(start)), None)
    # Office ignores the case of part names, and some writers use backslashes.
    if types := next((part for name, part in names.items() if name.lower() == "[content_types].xml"), None):
        folders = {name.lower().replace("\\", "/").partition("/")[0] for name in names}
        by_folder = next((format for folder, format in _MAIN_FOLDERS.items() if folder in folders), None)
        return by_folder or _declared_format(archive, types)
    return None


def _declared_format(archive: zipfile.ZipFile, types: zipfile.ZipInfo) -> str | None:
    """Tell an Office file by the type of its main part. Only custom puts that part in a folder of a certain name."""
    if types.flag_bits & 1:
        return None
    with archive.open(types) as file:
        main = _MAIN_TYPE.search(file.read(64 * _HEAD))
    return _MAIN_TYPES[main[1]] if main else None


def file_format(data: bytes, read_as: str = "") -> str:
    """Return the name of a file's format. Every ZIP file is "zip" here: `package_format` looks inside it."""
    head = data[:_HEAD]
    if head and not head.strip(b"\0") and data.count(0) == len(data):
        raise ValueError("it holds only zero bytes")
    if format := _format_by(_ALL_SIGNATURES, head):
        return _ole_format(data) if format == "ole" else format
    if b"%PDF-" in head[:1024] and _LATE_PDF.search(head) and b"%%EOF" in data[-1024:]:
        return "pdf"
    return _text_format(data, read_as)


def _format_by(signatures: re.Pattern[bytes], head: bytes) -> str | None:
    found = signatures.match(head, 0, _HEAD)
    return str(found.lastgroup)[1:].replace("_", "-") if found else None


def _ole_format(data: bytes) -> str:
    import olefile

    with olefile.OleFileIO(io.BytesIO(data)) as container:
        names = {entry.name.lower() for entry in container.root.kids}
        is_damaged = bool(container.parsing_issues)
    format = next((format for name, format in _OLE_STREAMS.items() if name in names), "unknown")
    if not names or (is_damaged and format == "unknown"):
        raise ValueError("its directory is missing or incomplete")
    return format


def _text_format(data: bytes, read_as: str) -> str:
    head = data[: 8 * _HEAD]
    if b"\0" in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        from dedup.text.decoding import decode

        head = decode(head).rstrip("\0").encode(errors="replace")  # UTF-16 and UTF-32 text is full of zero bytes
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    sample = head[:_HEAD]
    if len(sample) - len(sample.translate(None, _NOT_IN_TEXT)) > max(1, len(sample) // 50):
        return "unknown"
    if _TAGGED_TEXT.match(head):
        return "tagged-text"
    if _FIELD_OR_ENVELOPE.match(head) and (format := mime_format(data.removeprefix(b"\xef\xbb\xbf").lstrip())):
        return format
    if format := _markup_format(head):
        return format
    if read_as == "markdown":
        return "md"
    page_after_junk = _PAGE_START.search(head, 0, 1024) and data[-64:].rstrip().lower().endswith(b"</html>")
    return "html" if page_after_junk or _is_fragment(head) else "txt"


def _markup_format(head: bytes) -> str | None:
    prologue = _PROLOGUE.match(head)
    start = prologue.end() if prologue else 0
    if _PAGE_START.match(head, start):
        return "html"
    if b"<?aid " in head[:start] or (head.startswith(b"<Document", start) and b"DOMVersion=" in head):
        return "icml"
    if head.startswith(b"<office:document ", start):
        return "odt"
    if head.startswith(b"<?xml") and not _HTML_TAG.match(head, start):
        return "html" if _PAGE_START.search(head) and b"/1999/xhtml" in head else "xml"
    return None


def _is_fragment(head: bytes) -> bool:
    """Tell whether it is an HTML fragment, rather than text that mentions a tag or Markdown with some HTML in it."""
    tags, lines = len(_HTML_TAG.findall(head)), head.count(b"\n")
    if head.startswith(b"<") and (tags or head.startswith(b"<!--")):
        return tags > lines / 2 or not _MARKDOWN_LINE.search(head)
    return tags >= max(4, lines / 2) and not _MARKDOWN_LINE.search(head)
