"""Telling a file's format from its bytes. Names are never trusted."""

from __future__ import annotations

import io
import re
import zipfile

_HEAD = 4096


def _signatures(**patterns: bytes) -> re.Pattern[bytes]:
    groups = (b"(?P<%b>%b)" % (name.encode(), pattern) for name, pattern in patterns.items())
    return re.compile(b"|".join(groups), re.DOTALL)


# Signatures made of letters alone take in a following byte that no text has.
_MEDIA = _signatures(
    image=rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{4}\0\0\0\0|RIFF.{4}WEBP|8BPS\0|\0\0[\x01\x02]\0[^\0]\0"
    rb"|\0...ftyp(?:hei[cx]|mif1|msf1|avif|crx )|\0\0\0\x0c(?:jP  |JXL )|\xd7\xcd\xc6\x9a|\x01\0\0\0.{36} EMF|IIRO\x08"
    rb"|IIU\0|gimp xcf |\xc5\xd0\xd3\xc6|%!PS-Adobe-... EPSF"
    rb"|(?:\xef\xbb\xbf)?\s*(?:<[?!](?!DOCTYPE html)[^>]*>\s*)*<svg[\s>]",
    audio=rb"ID3[\x02-\x04]|\xff[\xf1-\xf3\xf9-\xfb\xe3]|fLaC[\0\x80]|OggS\0|RIFF.{4}WAVE|FORM.{4}AIF[FC]|MThd\0|#!AMR"
    rb"|\0...ftypM4[AB]",
    video=rb"\0...(?:ftyp|moov|mdat|wide)|RIFF.{4}AVI |\x1a\x45\xdf\xa3|\x30\x26\xb2\x75\x8e\x66|\0\0\x01[\xba\xb3]"
    rb"|FLV\x01|\x06\x0e\x2b\x34|(?:.{4})?G@\0[\x10-\x1f].{184}(?:.{4})?G",
)
_BINARY = _signatures(
    zip=rb"PK(?:\x03\x04|\x05\x06)",
    ole=rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    pdf=rb"%PDF-",
    rtf=rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    indd=rb"\x06\x06\xed\xf5\xd8\x1d\x46\xe5",
    rar=rb"Rar!\x1a\x07",
    _7z=rb"7z\xbc\xaf\x27\x1c",
    gzip=rb"\x1f\x8b\x08",
    bzip2=rb"BZh[1-9]1AY&SY",
    xz=rb"\xfd7zXZ\0",
    tar=rb".{257}ustar[\0 ]",
    program=rb"MZ.{0,62}\0|\x7fELF|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe",
    font=rb"OTTO\0|wOF[F2][\0O]|ttcf\0|\0\x01\0\0\0[\x01-\x40]",
    database=rb"SQLite format 3\0|\0\x01\0\0Standard (?:Jet|ACE) DB",
    pst=rb"!BDN.{4}SM",
    onenote=rb"\xe4\x52\x5c\x7b\x8c\xd8",
    wordperfect=rb"\xffWPC",
    postscript=rb"%!PS",
    shortcut=rb"L\0\0\0\x01\x14\x02\0",
    dwg=rb"AC10\d\d\0",
)
_LATE_PDF = re.compile(rb"%PDF-\d\.\d\s.*?\d+ \d+ obj", re.DOTALL)  # readers allow a kilobyte of junk before it
_TAGGED_TEXT = re.compile(rb"<(?:ASCII|ANSI|UNICODE|SJIS|GB18030|BIG5|KSC5601)-(?:WIN|MAC)>")
_MAIL_HEADERS = re.compile(rb"(?:[\w-]+:.*\r?\n(?:[ \t].*\n)*){2,}")
_PROLOGUE = re.compile(rb"(?:\s+|<\?.*?>|<!--.*?-->)*+", re.DOTALL)
_PAGE_START = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_HTML_TAG = re.compile(
    rb"<(?:/?(?:a|article|b|blockquote|br|center|div|dl|em|font|form|h[1-6]|header|hr|i|img|li|link|main|meta|nav|ol|p"
    rb"|pre|script|section|span|strong|style|table|td|title|tr|u|ul))(?:\s[^<>]*|/)?>",
    re.IGNORECASE,
)
_MARKDOWN_LINE = re.compile(rb"^(?:#{1,6} \S|```)", re.MULTILINE)
_NOT_IN_TEXT = bytes([*range(7), *range(14, 26), *range(28, 32)])

_OLE_STREAMS = {
    "encryptedpackage": "encrypted-office",
    "worddocument": "doc",
    "workbook": "xls",
    "book": "xls",
    "powerpoint document": "ppt",
    "__properties_version1.0": "msg",
    "visiodocument": "visio",
    "quill": "publisher",
}
_MEDIA_TYPES = {
    b"application/vnd.adobe.indesign-idml-package": "idml",
    b"application/epub+zip": "epub",
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
    b"application/vnd.oasis.opendocument.presentation": "odp",
    b"application/vnd.oasis.opendocument.": "opendocument",
    b"application/vnd.sun.xml.": "opendocument",
}
_MAIN_PARTS = {
    "word/document.xml": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsx",
    "designmap.xml": "idml",
    "visio/document.xml": "visio",
    "FixedDocSeq.fdseq": "xps",
    "FixedDocumentSequence.fdseq": "xps",
    "Index/Document.iwa": "iwork",
}
_MAIN_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}


def media_format(head: bytes) -> str | None:
    """Is it an "image", "audio" or "video"? The first 4 KB are enough."""
    found = _MEDIA.match(head, 0, _HEAD)
    return found.lastgroup if found else None


def package_format(archive: zipfile.ZipFile) -> str | None:
    """The format of a document that is a ZIP file of parts; None for a plain ZIP file."""
    names = archive.NameToInfo
    for name, format in _MAIN_PARTS.items():
        if name in names:
            return format
    if "mimetype" in names and not names["mimetype"].flag_bits & 1:
        with archive.open("mimetype") as file:
            media_type = file.read(100).strip()
        return next((format for start, format in _MEDIA_TYPES.items() if media_type.startswith(start)), None)
    if "[Content_Types].xml" in names:
        folders = {name.lower().replace("\\", "/").partition("/")[0] for name in names}
        return next((format for folder, format in _MAIN_FOLDERS.items() if folder in folders), None)
    return None


def file_format(data: bytes, hint: str = "") -> str:
    """A package is "zip" here, until `package_format` has looked inside."""
    head = data[:_HEAD]
    if head and not head.strip(b"\0") and data.count(0) == len(data):
        raise ValueError("it holds only zero bytes")
    if found := _BINARY.match(head):
        format = str(found.lastgroup).lstrip("_")
        return _ole_format(data) if format == "ole" else format
    if media := media_format(head):
        return media
    if b"%PDF-" in head[:1024] and _LATE_PDF.search(head) and b"%%EOF" in data[-1024:]:
        return "pdf"
    return _text_format(data, hint)


def _ole_format(data: bytes) -> str:
    import olefile

    with olefile.OleFileIO(io.BytesIO(data)) as container:
        names = {entry.name.lower() for entry in container.root.kids}
    if not names:
        raise ValueError("its directory is missing")
    return next((format for name, format in _OLE_STREAMS.items() if name in names), "unknown")


def _text_format(data: bytes, hint: str) -> str:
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
    if headers := _MAIL_HEADERS.match(sample):
        fields = headers[0].lower()
        if b"content-type:" in fields and (b"mime-version:" in fields or b"multipart/" in fields):
            return "mhtml"
    if format := _markup_format(head):
        return format
    if hint == "markdown":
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
    """Text that merely mentions a tag or two is not HTML, and neither is Markdown with some HTML in it."""
    tags, lines = len(_HTML_TAG.findall(head)), head.count(b"\n")
    if head.startswith(b"<") and (tags or head.startswith(b"<!--")):
        return tags > lines / 2 or not _MARKDOWN_LINE.search(head)
    return tags >= max(4, lines / 2) and not _MARKDOWN_LINE.search(head)
