"""Save paragraphs in every supported format, in any script, without an office suite or system fonts."""

import io
import struct
import zipfile
from email.message import EmailMessage
from html import escape

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
PRESENTATION = "http://schemas.openxmlformats.org/presentationml/2006/main"
PACKAGING = "http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging"
OPENDOCUMENT = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {"office": "office", "text": "text", "draw": "drawing", "table": "table"}.items()
)
PAGE_HEIGHT = 842


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def each(template, paragraphs):
    return "".join(template.format(escape(paragraph, quote=False)) for paragraph in paragraphs)


def relationships(*links):
    """From (kind, target) pairs, whose ids are r0, r1 and so on."""
    entries = "".join(
        f'<Relationship Id="r{number}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(links)
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{entries}</Relationships>'
    )


def word_part(root, body):
    compatibility = "http://schemas.openxmlformats.org/markup-compatibility/2006"
    return f'<w:{root} xmlns:w="{WORD}" xmlns:r="{RELATIONSHIPS}" xmlns:mc="{compatibility}">{body}</w:{root}>'


def word_package(body, parts=None):
    types = (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Override PartName="/word/document.xml" '
        'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
    )
    main = {
        "[Content_Types].xml": types,
        "_rels/.rels": relationships(("officeDocument", "word/document.xml")),
        "word/document.xml": word_part("document", f"<w:body>{body}</w:body>"),
    }
    return zipped(main | (parts or {}))


def docx(paragraphs):
    return word_package(each('<w:p><w:r><w:t xml:space="preserve">{}</w:t></w:r></w:p>', paragraphs))


def compound_file(streams):
    """An OLE container. Streams are padded to 4 KB, below which they would need a second allocation table."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    table, sectors = [], b""

    def store(data):
        nonlocal sectors
        start, count = len(table), -(-len(data) // 512)
        table.extend([*range(start + 1, start + count), end])
        sectors += data.ljust(count * 512, b"\0")
        return start

    def entry(name, kind, right, child, start, size):
        encoded = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", encoded, len(encoded), kind, 1, free, right, child, start, size)

    def add(paths, folder):
        """Add a storage's entries, each the right sibling of the one before, and return the number of the first."""
        names = sorted({path.partition("/")[0] for path in paths}, key=lambda name: (len(name), name.upper()))
        first = len(entries)
        entries.extend(names)
        for number, name in enumerate(names, first):
            right = number + 1 if name != names[-1] else free
            if inner := [path.partition("/")[2] for path in paths if path.startswith(f"{name}/")]:
                entries[number] = entry(name, 1, right, add(inner, f"{folder}{name}/"), 0, 0)
            else:
                data = streams[folder + name].ljust(4096, b"\0")
                entries[number] = entry(name, 2, right, free, store(data), len(data))
        return first

    entries = [entry("Root Entry", 5, free, 1, end, 0)]
    add(list(streams), "")
    directory = b"".join(entries)
    first_entry = store(directory)
    own = range(len(table), len(table) + len(table) // 127 + 1)
    table += [0xFFFFFFFD] * len(own)
    header = struct.pack(
        "<8s16x5H6x9I109I",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6),
        *(0, len(own), first_entry, 0, 4096, end, 0, end, 0),
        *own,
        *[free] * (109 - len(own)),
    )
    return header + sectors + struct.pack(f"<{len(table)}I", *table).ljust(len(own) * 512, b"\xff")


def doc(paragraphs):
    """Word 97: a file information block, and a piece table with one piece of Unicode text."""
    text = "".join(paragraph + "\r" for paragraph in paragraphs).encode("utf-16-le")
    text_at, characters = 2048, len(text) // 2
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, characters, 0, text_at, 0)
    block = bytearray(text_at)
    struct.pack_into("<7H", block, 0, 0xA5EC, 0xC1, 0, 0x409, 0, 0x1204, 0xBF)
    struct.pack_into("<IIH28xHI8xI", block, 0x18, text_at, text_at + len(text), 14, 22, text_at + len(text), characters)
    struct.pack_into("<H", block, 0x98, 93)
    struct.pack_into("<II", block, 0x1A2, 0, len(pieces))
    return compound_file({"WordDocument": bytes(block) + text, "1Table": pieces})


def word_6(paragraphs):
    """One run of text in Windows-1252, straight after the file information block."""
    text, text_at = "".join(paragraph + "\r" for paragraph in paragraphs).encode("cp1252"), 768
    block = bytearray(text_at)
    struct.pack_into("<7H", block, 0, 0xA5DC, 101, 0, 0x409, 0, 0, 101)
    struct.pack_into("<III16xI", block, 0x18, text_at, text_at + len(text), text_at + len(text), len(text))
    return compound_file({"WordDocument": bytes(block) + text})


def rtf(paragraphs):
    def spelled(text):
        units = struct.iter_unpack("<h", text.encode("utf-16-le"))
        return "".join(chr(unit) if 32 <= unit < 123 and unit != 92 else f"\\u{unit}?" for (unit,) in units)

    body = "".join(f"\\pard {spelled(paragraph)}\\par\n" for paragraph in paragraphs)
    return f"{{\\rtf1\\ansi{{\\fonttbl{{\\f0 Arial;}}}}{body}}}".encode()


def opendocument(kind, body, parts=None):
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    manifest = (
        '<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
        f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{media_type}"/></manifest:manifest>'
    )
    main = {
        "mimetype": media_type,
        "content.xml": f"<office:document-content {OPENDOCUMENT}>{content}</office:document-content>",
        "META-INF/manifest.xml": manifest,
    }
    return zipped(main | (parts or {}))


def odt(paragraphs):
    return opendocument("text", each("<text:p>{}</text:p>", paragraphs))


def odp(paragraphs):
    slide = "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
    return opendocument("presentation", each(slide, paragraphs))


def ods(paragraphs):
    row = '<table:table-row><table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = each(row + "</table:table-row>", paragraphs)
    return opendocument("spreadsheet", f'<table:table table:name="Sheet">{rows}</table:table>')


def pdf_of_lines(pages, *, catalog="", artifacts=()):
    """A page is a list of (text, left, baseline from the top, size). The font has a text map but no shapes."""
    characters = sorted({character for page in pages for text, *_ in page for character in text})
    codes = {character: f"{number:04x}" for number, character in enumerate(characters, 1)}
    mappings = "".join(
        f"1 beginbfchar <{code}> <{character.encode('utf-16-be').hex()}> endbfchar\n"
        for character, code in codes.items()
    )

    def stream(content):
        return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"

    def shown(text, left, baseline, size):
        line = f"BT /F {size} Tf {left} {PAGE_HEIGHT - baseline} Td <{''.join(map(codes.get, text))}> Tj ET\n"
        return f"/Artifact BMC {line} EMC\n" if text in artifacts else line

    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type0/BaseFont/Plain/Encoding/Identity-H/ToUnicode 4 0 R/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType2/BaseFont/Plain/DW 500/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        "/FontDescriptor<</Type/FontDescriptor/FontName/Plain/Flags 4/Ascent 900/Descent -200"
        "/FontBBox[0 -200 500 900]>>>>]>>",
        stream(f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{mappings}endcmap"),
    ]
    for page in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 {PAGE_HEIGHT}]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(stream("".join(shown(*line) for line in page)))
    file, places = "%PDF-1.7\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    return f"{file}xref\n0 {size}\n0000000000 65535 f \n{places}{trailer}".encode()


def wrapped(paragraph, width=85):
    """Break at a space or, as in Chinese and Japanese, between two characters."""
    while len(paragraph) > width:
        places = (at for at in range(width, 0, -1) if _can_break(paragraph[at - 1], paragraph[at], paragraph[at + 1 :]))
        at = next(places, len(paragraph))
        yield paragraph[:at]
        paragraph = paragraph[at:].lstrip(" ")
    if paragraph:
        yield paragraph


def _can_break(before, character, rest):
    if character == " ":
        return (before != "-" and before < "\u2e80" and rest[:1] < "\u2e80") or "\uac00" <= before <= "\ud7a3"
    return all("\u3000" < side < "\ua000" or "\u0e00" < side < "\u0e80" for side in (before, character))


def pdf(paragraphs):
    """With a running header and page numbers."""
    rows = [row for paragraph in paragraphs for row in [*wrapped(paragraph), ""]]
    pages = []
    for start in range(0, len(rows), 48):
        body = [(row, 72, 90 + 14 * number, 10) for number, row in enumerate(rows[start : start + 48]) if row]
        pages.append([("Company handbook", 72, 42, 8), *body, (f"Page {len(pages) + 1}", 72, 805, 8)])
    return pdf_of_lines(pages)


def html(paragraphs):
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><title>Handbook</title></head><body>'
        f'<nav><a href="/">Home</a></nav><main>{each("<p>{}</p>", paragraphs)}</main></body></html>'
    ).encode()


def mhtml(paragraphs):
    message = EmailMessage()
    message["Subject"] = "Exported From Confluence"
    message.set_content(html(paragraphs).decode(), subtype="html", cte="quoted-printable")
    message.make_related(boundary="part-boundary")
    return message.as_bytes()


def story(paragraphs, name="u1"):
    ranges = each("<CharacterStyleRange><Content>{}</Content><Br/></CharacterStyleRange>", paragraphs)
    return f'<Story Self="{name}"><ParagraphStyleRange>{ranges}</ParagraphStyleRange></Story>'


def indesign_package(stories, spread, parent_spread=""):
    def part(kind, content):
        return f'<idPkg:{kind} xmlns:idPkg="{PACKAGING}">{content}</idPkg:{kind}>'

    parts = {f"Stories/{number}.xml": ("Story", content) for number, content in enumerate(stories)}
    parts["Spreads/1.xml"] = ("Spread", f"<Spread>{spread}</Spread>")
    parts["MasterSpreads/1.xml"] = ("MasterSpread", f"<MasterSpread>{parent_spread}</MasterSpread>")
    links = "".join(f'<idPkg:{kind} src="{name}"/>' for name, (kind, _) in parts.items())
    return zipped(
        {
            "mimetype": "application/vnd.adobe.indesign-idml-package",
            "designmap.xml": f'<Document xmlns:idPkg="{PACKAGING}">{links}</Document>',
            **{name: part(*content) for name, content in parts.items()},
        }
    )


def idml(paragraphs):
    return indesign_package([story(paragraphs)], '<TextFrame ParentStory="u1"/>')


def incopy(content):
    prologue = '<?xml version="1.0"?><?aid style="50" type="snippet"?>'
    return f'{prologue}<Document DOMVersion="8.0">{content}</Document>'.encode()


def icml(paragraphs):
    return incopy(story(paragraphs))


def tagged_text(paragraphs):
    escapes = str.maketrans({character: "\\" + character for character in "\\<>"})
    body = "".join(f"<ParaStyle:Body>{paragraph.translate(escapes)}\r\n" for paragraph in paragraphs)
    return f"<UNICODE-WIN>\r\n<Version:18>\r\n{body}".encode("utf-16")


def txt(paragraphs):
    return "\n\n".join(paragraphs).encode()


def md(paragraphs):
    """The front matter and the heading make it Markdown under any name."""
    escapes = str.maketrans({character: "\\" + character for character in "\\`*_[]<>#&|~+-.)=!"})
    return (
        "---\ntitle: Handbook\n---\n\n# " + "\n\n".join(text.translate(escapes) for text in paragraphs) + "\n"
    ).encode()


def slide(shapes):
    return f'<p:sld xmlns:p="{PRESENTATION}" xmlns:a="{DRAWING}"><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>'


def shape(text, placeholder="body"):
    kind = f'<p:nvSpPr><p:nvPr><p:ph type="{placeholder}"/></p:nvPr></p:nvSpPr>'
    return f"<p:sp>{kind}<p:txBody>{each('<a:p><a:r><a:t>{}</a:t></a:r></a:p>', [text])}</p:txBody></p:sp>"


def presentation(slides, parts=None):
    """The parts are numbered against the order in which the slides are shown."""
    names = [f"slides/slide{len(slides) - number}.xml" for number in range(len(slides))]
    order = "".join(f'<p:sldId id="{256 + number}" r:id="r{number}"/>' for number in range(len(slides)))
    main = {
        "ppt/presentation.xml": f'<p:presentation xmlns:p="{PRESENTATION}" xmlns:r="{RELATIONSHIPS}">'
        f"<p:sldIdLst>{order}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": relationships(*(("slide", name) for name in names)),
        **{f"ppt/{name}": slide(shapes) for name, shapes in zip(names, slides, strict=True)},
    }
    return zipped(main | (parts or {}))


def pptx(paragraphs):
    return presentation([shape(paragraph) for paragraph in paragraphs])


def workbook(rows):
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return buffer.getvalue()


def xlsx(paragraphs):
    return workbook([[paragraph] for paragraph in paragraphs])


def binary_workbook(sheets):
    """XLSB, from {name: rows} of texts and numbers."""

    def record(kind, body=b""):
        assert len(body) < 128, "a longer record needs a second byte for its size"
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def string(text):
        units = text.encode("utf-16-le")
        return struct.pack("<I", len(units) // 2) + units

    def cell(column, value):
        place = struct.pack("<II", column, 0)
        return (
            record(6, place + string(value)) if isinstance(value, str) else record(5, place + struct.pack("<d", value))
        )

    def sheet(rows):
        extent = record(148, struct.pack("<4I", 0, len(rows) - 1, 0, max(map(len, rows)) - 1))
        cells = b"".join(
            record(0, struct.pack("<IIH7x", number, 0, 300)) + b"".join(cell(*it) for it in enumerate(row))
            for number, row in enumerate(rows)
        )
        return record(129) + extent + record(145) + cells + record(146) + record(130)

    parts = {f"worksheets/sheet{number}.bin": sheet(rows) for number, rows in enumerate(sheets.values(), 1)}
    listing = b"".join(
        record(156, struct.pack("<II", 0, number + 1) + string(f"r{number}") + string(name))
        for number, name in enumerate(sheets)
    )
    main = {
        "_rels/.rels": relationships(("officeDocument", "xl/workbook.bin")),
        "xl/workbook.bin": record(131) + record(143) + listing + record(144) + record(157, bytes(26)) + record(132),
        "xl/_rels/workbook.bin.rels": relationships(*(("worksheet", name) for name in parts)),
    }
    return zipped(main | {f"xl/{name}": data for name, data in parts.items()})


def epub(paragraphs, parts=None):
    page = '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head>'
    main = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/book.opf"/></rootfiles></container>',
        "book/book.opf": '<package><manifest><item id="a" href="chapter%201.xhtml"/>'
        '<item id="toc" href="toc.xhtml" properties="nav"/></manifest>'
        '<spine><itemref idref="toc"/><itemref idref="a"/></spine></package>',
        "book/toc.xhtml": f"{page}<body>Contents</body></html>",
        "book/chapter 1.xhtml": f"{page}<body>{each('<p>{}</p>', paragraphs)}</body></html>",
    }
    return zipped(main | (parts or {}))


BUILDERS = {
    build.__name__.replace("_", "-"): build
    for build in (docx, doc, rtf, odt, odp, ods, pdf, html, mhtml, idml, icml, tagged_text, txt, md, pptx, xlsx, epub)
}
