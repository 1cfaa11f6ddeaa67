"""The WordprocessingML names that a draft deals with."""

from lxml import etree

from dedup.extract.xml import Element

AUTHOR = "dedup"  # of a draft and its tracked changes
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
PARAGRAPH, PARAGRAPH_PROPERTIES = W + "p", W + "pPr"
RUN, RUN_PROPERTIES, TEXT = W + "r", W + "rPr", W + "t"
TABLE, ROW, CELL = W + "tbl", W + "tr", W + "tc"
INSERTED, DELETED = W + "ins", W + "del"
TEXT_BOX = W + "txbxContent"
PICTURES = (W + "drawing", W + "pict", W + "object")
DELETED_FORMS = {TEXT: W + "delText", W + "instrText": W + "delInstrText"}


def set_text(element: Element, text: str) -> None:
    element.text = text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def add_run(parent: Element, text: str) -> Element:
    run = etree.SubElement(parent, RUN)
    set_text(etree.SubElement(run, TEXT), text)
    return run


def remove(element: Element) -> None:
    element.getparent().remove(element)


def next_block(paragraph: Element) -> Element | None:
    """Return the next block in the same cell, note, box or body, skipping bookmarks and the like."""
    return next(paragraph.itersiblings(PARAGRAPH, TABLE, W + "sdt", W + "customXml", W + "altChunk"), None)
