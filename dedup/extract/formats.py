"""The table of formats. Every worker imports this module; a reader is imported when its first file arrives."""

from enum import IntEnum
from typing import NamedTuple


class Editability(IntEnum):
    """How easily a format is edited. Of two copies that are otherwise equal, the more editable one is kept."""

    FIXED = 0
    PLAIN = 1
    SOURCE = 2  # what authors work in


class Format(NamedTuple):
    label: str = ""  # for the list of formats that are read
    reader: str = ""  # a module here, whose `read` takes the bytes, or the Package of a ZIP file, and the settings
    version: int = 1  # raise it when the reader's output changes: files of this format are then read again
    medium: str = ""  # formats of one medium can stand in for each other; by default each is its own
    editability: Editability = Editability.PLAIN
    holds: tuple[str, ...] = ("pictures", "links")  # the kinds in `extras.py` that are compared with other formats
    remedy: str = ""  # for a format that nothing can read, not even Tika
    uses: tuple[str, ...] = ()  # formats whose readers do part of its work, so that their versions count too

    # How it is detected. The first row that fits wins. `sniff.py` tells formats without a signature by their text.
    magic: bytes = b""  # a pattern for the first bytes; add a non-text byte if plain text could begin the same way
    ole_streams: tuple[str, ...] = ()  # in lower case
    zip_parts: tuple[str, ...] = ()
    zip_mimetypes: tuple[bytes, ...] = ()  # how the part `mimetype` begins


_ODF = b"application/vnd.oasis.opendocument."
_IDML = b"application/vnd.adobe.indesign-idml-package"
_UNPACK = "It is an archive of a kind that is not read. Unpack it, or pack it as a ZIP file."
_NO_DOCUMENT = "It is not a text document. Exclude such files to shorten this list."
_MAILBOX = "It is a mailbox. To compare its mails, save them from the mail program as MSG or EML files."
_MAIL = ("pictures", "links", "attachments")
_OFFICE = ("pictures", "links", "attachments", "formulas", "charts", "remarks", "headers_footers", "other")
_SHEETS = (*_OFFICE, "sheet_names")
_FIXED, _SOURCE = Editability.FIXED, Editability.SOURCE

FORMATS = {
    "zip": Format(
        magic=rb"PK(?:\x03\x04|\x05\x06)", remedy="It is an archive. Scan it to compare the documents inside."
    ),
    "ole": Format(magic=rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    "encrypted-office": Format(ole_streams=("encryptedpackage",)),
    "docx": Format(
        "Word",
        "docx",
        1,
        "word processor",
        _SOURCE,
        uses=("html", "rtf"),
        holds=_OFFICE,
        zip_parts=("word/document.xml",),
    ),
    "doc": Format("Word 6 to 2003", "doc", 1, "word processor", _SOURCE, holds=_OFFICE, ole_streams=("worddocument",)),
    "rtf": Format(
        "Rich Text", "rtf", 1, "word processor", _SOURCE, holds=_OFFICE, magic=rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"
    ),
    "odt": Format(
        "OpenDocument text",
        "opendocument",
        1,
        "word processor",
        _SOURCE,
        holds=_OFFICE,
        zip_mimetypes=(_ODF + b"text",),
    ),
    "pdf": Format("PDF", "pdf", 1, editability=_FIXED, holds=("pictures", "links", "attachments"), magic=rb"%PDF-"),
    "html": Format("Web page", "html", 1, "web"),
    "mhtml": Format("Web archive", "mhtml", 1, "web", uses=("html", "txt")),
    "eml": Format("E-mail", "mail.eml", 1, "mail", holds=_MAIL, uses=("html", "txt")),
    "msg": Format(
        "Outlook mail",
        "mail.msg",
        1,
        "mail",
        holds=_MAIL,
        uses=("eml", "html", "rtf", "txt"),
        ole_streams=("__properties_version1.0",),
    ),
    "idml": Format("InDesign IDML", "idml", 1, "layout", _SOURCE, zip_parts=("designmap.xml",), zip_mimetypes=(_IDML,)),
    "icml": Format("InCopy ICML", "icml", 1, "layout", _SOURCE),
    "tagged-text": Format("InDesign tagged text", "tagged_text", 1, "layout"),
    "txt": Format("Plain text", "txt", 1, holds=()),
    "md": Format("Markdown", "markdown", 1, editability=_SOURCE, uses=("html",)),
    "epub": Format("EPUB", "epub", 1, uses=("html",), zip_mimetypes=(b"application/epub+zip",)),
    "pptx": Format("PowerPoint", "pptx", 1, editability=_SOURCE, holds=_OFFICE, zip_parts=("ppt/presentation.xml",)),
    "ppt": Format(
        "PowerPoint 97 to 2003", "legacy_office", 1, uses=("doc",), holds=_OFFICE, ole_streams=("powerpoint document",)
    ),
    "odp": Format(
        "OpenDocument presentation",
        "opendocument",
        1,
        uses=("odt",),
        holds=_OFFICE,
        zip_mimetypes=(_ODF + b"presentation",),
    ),
    "xlsx": Format(
        "Excel", "spreadsheet", 1, editability=_SOURCE, holds=_SHEETS, zip_parts=("xl/workbook.xml", "xl/workbook.bin")
    ),
    "xls": Format(
        "Excel 97 to 2003", "spreadsheet", 1, uses=("xlsx",), holds=_SHEETS, ole_streams=("workbook", "book")
    ),
    "ods": Format(
        "OpenDocument spreadsheet",
        "spreadsheet",
        1,
        uses=("xlsx",),
        holds=_SHEETS,
        zip_mimetypes=(_ODF + b"spreadsheet",),
    ),
    # `sources/containers/wikis/` reads these.
    "confluence-html": Format(version=1, uses=("html",)),
    "confluence-xml": Format(version=1, uses=("html",)),
    "dokuwiki": Format(version=1, uses=("html",)),
    "mediawiki": Format(version=1, uses=("html",)),
    "notion-html": Format(version=1, uses=("html",)),
    "notion-markdown": Format(version=1, uses=("md", "html")),
    # These are never read.
    "indd": Format(
        magic=rb"\x06\x06\xed\xf5\xd8\x1d\x46\xe5",
        remedy="InDesign's own format cannot be read. In InDesign, export as IDML.",
    ),
    "pst": Format(magic=rb"!BDN.{4}S[MO]", remedy=_MAILBOX),
    "mbox": Format(remedy=_MAILBOX),
    "rar": Format(magic=rb"Rar!\x1a\x07", remedy=_UNPACK),
    "7z": Format(magic=rb"7z\xbc\xaf\x27\x1c", remedy=_UNPACK),
    "gzip": Format(magic=rb"\x1f\x8b\x08", remedy=_UNPACK),
    "bzip2": Format(magic=rb"BZh[1-9]1AY&SY", remedy=_UNPACK),
    "xz": Format(magic=rb"\xfd7zXZ\0", remedy=_UNPACK),
    "tar": Format(magic=rb".{257}ustar[\0 ]", remedy=_UNPACK),
    "program": Format(magic=rb"MZ.{0,62}\0|\x7fELF|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe", remedy=_NO_DOCUMENT),
    "font": Format(magic=rb"OTTO\0|wOF[F2][\0O]|ttcf\0|\0\x01\0\0\0[\x01-\x40]", remedy=_NO_DOCUMENT),
    "database": Format(magic=rb"SQLite format 3\0|\0\x01\0\0Standard (?:Jet|ACE) DB", remedy=_NO_DOCUMENT),
    "shortcut": Format(magic=rb"L\0\0\0\x01\x14\x02\0", remedy=_NO_DOCUMENT),
    # Tika may read these.
    "tika": Format(version=1),  # no file's format: the version of our reader for Tika's answers
    "unknown": Format(),
    "xml": Format(),
    "onenote": Format(magic=rb"\xe4\x52\x5c\x7b\x8c\xd8"),
    "wordperfect": Format(magic=rb"\xffWPC"),
    "postscript": Format(magic=rb"%!PS"),
    "dwg": Format(magic=rb"AC10\d\d\0"),
    "visio": Format(ole_streams=("visiodocument",), zip_parts=("visio/document.xml",)),
    "publisher": Format(ole_streams=("quill",)),
    "opendocument": Format(zip_mimetypes=(_ODF, b"application/vnd.sun.xml.")),
    "xps": Format(zip_parts=("FixedDocSeq.fdseq", "FixedDocumentSequence.fdseq")),
    "iwork": Format(zip_parts=("Index/Document.iwa",)),
    # These are only counted, except that OCR reads pictures.
    "image": Format(
        editability=_FIXED,
        remedy="It is a picture. If it is a scanned page, run with --ocr.",
        magic=rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{4}\0\0\0\0|RIFF.{4}WEBP|8BPS\0"
        rb"|\0\0[\x01\x02]\0[^\0]\0|\0...ftyp(?:hei[cx]|mif1|msf1|avif|crx )|\0\0\0\x0c(?:jP  |JXL )|\xd7\xcd\xc6\x9a"
        rb"|\x01\0\0\0.{36} EMF|IIRO\x08|IIU\0|gimp xcf |\xc5\xd0\xd3\xc6|%!PS-Adobe-... EPSF"
        rb"|(?:\xef\xbb\xbf)?\s*(?:<[?!](?!DOCTYPE html)[^>]*>\s*)*<svg[\s>]",
    ),
    "audio": Format(
        remedy=_NO_DOCUMENT,
        magic=rb"ID3[\x02-\x04]|\xff[\xf1-\xf3\xf9-\xfb\xe3]|fLaC[\0\x80]|OggS\0|RIFF.{4}WAVE|FORM.{4}AIF[FC]|MThd\0"
        rb"|#!AMR|\0...ftypM4[AB]",
    ),
    "video": Format(
        remedy=_NO_DOCUMENT,
        magic=rb"\0...(?:ftyp|moov|mdat|wide)|RIFF.{4}AVI |\x1a\x45\xdf\xa3|\x30\x26\xb2\x75\x8e\x66|\0\0\x01[\xba\xb3]"
        rb"|FLV\x01|\x06\x0e\x2b\x34|(?:.{4})?G@\0[\x10-\x1f].{184}(?:.{4})?G",
    ),
}
READABLE = {name: format.label for name, format in FORMATS.items() if format.reader}
_OTHER = Format()


def format_named(name: str) -> Format:
    return FORMATS.get(name, _OTHER)
