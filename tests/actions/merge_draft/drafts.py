"""Word files from snippets of XML, and a reviewer who accepts or rejects all, independent of dedup's own reader."""

import io
import zipfile

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from lxml import etree

from dedup.actions.merge_draft.draft import DraftSide, write_merge_draft
from dedup.extract import extract
from dedup.settings import ReadSettings

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
}
DECLARATIONS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())


def r(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*content, style="Normal"):
    runs = "".join(piece if piece.startswith("<") else r(piece) for piece in content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def table(*rows):
    cells = ("".join(f"<w:tc>{p(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def link(text):
    return f'<w:hyperlink w:anchor="top">{r(text, "<w:u/>")}</w:hyperlink>'


def field(result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>REF top</w:instrText></w:r>{separate}{r(result)}{end}"


def control(text):
    limits = '<w:showingPlcHdr/><w:dataBinding w:xpath="/a"/><w:text/>'
    return f"<w:sdt><w:sdtPr>{limits}</w:sdtPr><w:sdtContent>{r(text)}</w:sdtContent></w:sdt>"


def box(text):
    content = f"<w:pict><w:txbxContent>{p(text)}</w:txbxContent></w:pict>"
    forms = f'<mc:Choice Requires="w">{content}</mc:Choice><mc:Fallback>{content}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"


def word_file(*blocks, footnote=""):
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {DECLARATIONS}>{''.join(blocks)}</w:body>"))
    if footnote:
        notes = f'<w:footnotes {DECLARATIONS}><w:footnote w:id="1">{p(footnote)}</w:footnote></w:footnotes>'
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def side(data):
    return DraftSide("a.docx", extract(data, ReadSettings()).text, data)


class Draft:
    def __init__(self, folder, a, b):
        self.path = folder / "draft.docx"
        self.path.unlink(missing_ok=True)
        write_merge_draft(self.path, a, DraftSide("b.txt", b) if isinstance(b, str) else b)
        self.document = docx.Document(self.path)
        self.is_text_only = "text only" in self.document.core_properties.title

    def find(self, path, part="document"):
        with zipfile.ZipFile(self.path) as archive:
            return etree.fromstring(archive.read(f"word/{part}.xml")).xpath(path, namespaces=NAMESPACES)

    @property
    def changes(self):
        """Each tracked piece of text, with + or - before it."""
        changes = self.find("//w:ins[w:r] | //w:del[w:r]")
        return [("+" if change.tag.endswith("ins") else "-") + "".join(change.itertext()) for change in changes]

    @property
    def accepted(self):
        return self._without("del")

    @property
    def rejected(self):
        return self._without("ins")

    def _without(self, change):
        """The body's text. As in Word, the last mark of a cell or of the body stays whatever is tracked."""
        text = ""
        for paragraph in self.find(f"//w:p[not(ancestor::w:tr[w:trPr/w:{change}])]"):
            kept = f".//w:r[not(parent::w:{change})]/*[self::w:t or self::w:delText or self::w:br]"
            text += "".join(piece.text or "\n" for piece in paragraph.xpath(kept, namespaces=NAMESPACES))
            if not paragraph.xpath(
                f"w:pPr/w:rPr/w:{change} and following-sibling::*[1][not(self::w:sectPr)]", namespaces=NAMESPACES
            ):
                text += "\n"
        return text.removesuffix("\n")
