"""The Word file that a draft is built on."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from datetime import UTC, datetime

from docx import Document
from docx.document import Document as WordDocument
from docx.opc.constants import CONTENT_TYPE
from docx.opc.part import PartFactory, XmlPart
from docx.shared import Mm
from lxml import etree

from dedup.actions.merge_draft.markup import AUTHOR, PARAGRAPH, W, add_run
from dedup.errors import UnreadableError
from dedup.extract.package import Package
from dedup.extract.xml import Element
from dedup.settings import ReadSettings

# What opening raises for a file that is damaged, or unusual in a way that our own reader forgives.
UNUSABLE = (UnreadableError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, KeyError, ValueError, RecursionError)
TEXT_ONLY = "Merge draft, text only"
RUN_LENGTH = 2_000  # characters at most, since each edit copies the run that it falls in

_NOTES = (CONTENT_TYPE.WML_FOOTNOTES, CONTENT_TYPE.WML_ENDNOTES)
_OTHER_MAIN_TYPES = re.compile(
    rb"application/vnd\.(?:ms-word\.\w+\.macroEnabled\w*|openxmlformats-officedocument\.wordprocessingml\.template)"
    rb"\.main\+xml"
)
_STRICT_NAMESPACE = re.compile(rb"(?<==[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")
_STRICT_SPELLINGS = re.compile(rb"(/officeDocument/2006/(?:relationships/)?(?:extended|custom))Properties")
# A .docx file may hold no macros, and a signature would no longer be valid.
_DROPPED_RELATIONSHIPS = ("/vbaProject", "/keyMapCustomizations", "/digital-signature/origin")

# python-docx leaves these parts unparsed unless it is given a class for them.
for _content_type in _NOTES:
    PartFactory.part_type_for.setdefault(_content_type, XmlPart)


class WordFile:
    def __init__(self, document: WordDocument) -> None:
        self._document = document
        parts = [part for part in document.part.package.iter_parts() if isinstance(part, XmlPart)]
        self.body: Element = document.element
        self.notes: list[Element] = [part.element for kind in _NOTES for part in parts if part.content_type == kind]
        self.roots: list[Element] = [part.element for part in parts]

    @classmethod
    def open(cls, data: bytes) -> WordFile:
        """Open a document, a template or either with macros, strict or not, as a plain document."""
        document = Document(_as_plain_document(data))
        for links in (document.part.rels, document.part.package.rels):
            for key in [key for key, link in links.items() if link.reltype.endswith(_DROPPED_RELATIONSHIPS)]:
                del links[key]
        document.element.attrib.pop(W + "conformance", None)
        return cls(document)

    @classmethod
    def text_only(cls, text: str, a_name: str, b_name: str) -> WordFile:
        """Make a document of plain text. Its label goes in the page header and properties, outside the text."""
        document = Document()
        section = document.sections[0]
        section.page_width, section.page_height = Mm(210), Mm(297)
        document.styles["Normal"].font.name = "Calibri"
        document.styles["Header"].font.size = Mm(3)
        label = section.header.paragraphs[0]
        label.add_run(f"{TEXT_ONLY}: no formatting, tables or pictures.").bold = True
        label.add_run(f"\nReject all changes for {a_name}\nAccept all changes for {b_name}\n")
        properties = document.core_properties
        properties.title, properties.comments = TEXT_ONLY, ""
        properties.author = properties.last_modified_by = AUTHOR
        properties.created = properties.modified = datetime.now(UTC)
        body = document.element.body
        page_setup = body[-1]
        for line in text.split("\n"):
            paragraph = etree.SubElement(body, PARAGRAPH)
            for start in range(0, len(line), RUN_LENGTH):
                add_run(paragraph, line[start : start + RUN_LENGTH])
        body.append(page_setup)
        return cls(document)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        self._document.save(file)
        return file.getvalue()


def _as_plain_document(data: bytes) -> io.BytesIO:
    package, plain = Package(data, ReadSettings()), io.BytesIO()
    with zipfile.ZipFile(plain, "w") as archive:
        for name in dict.fromkeys(name.replace("\\", "/") for name in package.archive.namelist()):
            part = package.read(name)
            if name == "[Content_Types].xml":
                part = _OTHER_MAIN_TYPES.sub(CONTENT_TYPE.WML_DOCUMENT_MAIN.encode(), part)
            elif name.endswith((".xml", ".rels")) and b"purl.oclc.org" in part:
                # The strict format is a subset of the usual one under other names.
                part = _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
                part = _STRICT_SPELLINGS.sub(rb"\1-properties", part)
            archive.writestr(name, part)
    return plain
