"""Tracked changes."""

from lxml import etree

from dedup.extract.docx.elements import W, text_of
from dedup.extract.extras import Extras
from dedup.extract.xml import Element, holds


def accept_changes(root: Element, extras: Extras) -> None:
    """Accept all tracked changes in place, and add what they were to the extras."""
    if not holds(root, W + "ins", W + "del", W + "moveFrom", W + "moveTo", W + "cellDel"):
        return
    extras.tracked_changes = True
    for kinds in ((W + "ins", W + "moveTo"), (W + "del", W + "moveFrom")):
        extras.add("remarks", [kinds[0] + "".join(map(text_of, root.iter(*kinds)))])
    for mark in list(root.iter(W + "del", W + "moveFrom", W + "cellDel")):
        properties = mark.getparent()
        owner = properties.getparent()
        if properties.tag in (W + "trPr", W + "tcPr") and owner is not None:
            owner.clear()
        elif properties.tag == W + "rPr" and owner is not None and owner.tag == W + "pPr":
            paragraph = owner.getparent()
            if paragraph is not None and paragraph.getnext() is not None:
                paragraph.tag = W + "joined"  # its end was deleted, so it runs on into the next
    etree.strip_elements(root, W + "del", W + "moveFrom")
