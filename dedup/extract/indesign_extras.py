"""What an InDesign layout holds beside its text."""

import re
from collections.abc import Iterable
from zlib import crc32

from dedup.extract import xml
from dedup.extract.extras import Extras
from dedup.extract.indesign_marks import Styles, formats_of, setting

# Text, what arranges it, and the program's settings. Elements that are handled by name below are here too.
_HARMLESS = re.compile(
    r"Story|(?:Master)?Spread|Page|Group|\w*TextFrame|TextPath|\w+StyleRange|Content|Br|Table|Row|Column|Cell|Guide"
    r"|Footnote|Endnote\w*|XML\w+|Hyperlink\w*|CrossReferenceSource|ParagraphDestination|TextVariableInstance"
    r"|Image|PDF|EPS|SVG|WMF|PICT|ImportedPage|Link|Note|Change|HiddenText|PDFAttribute|Graphic\w*Layer"
)
_SETTINGS = re.compile(r"Properties|\w+(?:Preference|Options?(?:Object)?|Settings?|Information)")
_SHAPES = ("Rectangle", "Oval", "Polygon", "GraphicLine")
_ID_OR_PLACE = re.compile(r"Self|Item\w+|Gradient\w+|\w*InterfaceChangeCount|OverriddenPageItemProps")


def layout_extras(roots: Iterable[xml.Element], document: xml.Element, styles: Styles) -> Extras:
    """Collect what spreads and stories hold. `document` lists the links and layers."""
    extras, labels = Extras(), {}
    waiting = [child for root in roots for child in root.iterchildren("{*}*")][::-1]
    shapes = []
    while waiting:
        element = waiting.pop()
        tag = element.tag
        if tag == "Properties" and element.getparent().tag != "Story":
            embedded = element.findtext("Contents") or ""
            extras.add("pictures", [crc32("".join(embedded.split()).encode())] if embedded else [])
        if _SETTINGS.fullmatch(tag):
            continue
        waiting += element.iterchildren("{*}*", reversed=True)
        if tag == "HyperlinkTextSource":
            labels[element.get("Self")] = _words(element)
        elif tag in _SHAPES:
            shapes.append(f"{tag} {element.get('FillColor')} {len(element.findall('Properties//PathPointType'))}")
        else:
            _add_element(element, extras, styles)
    extras.add("other", enumerate(sorted(shapes)))
    hidden = (layer for layer in document.iterchildren("Layer") if layer.get("Visible") == "false")
    extras.add("other", (f"hidden layer {layer.get('Name')}" for layer in hidden))
    targets = {it.get("Self"): it.get("DestinationURL", "") for it in document.iter("HyperlinkURLDestination")}
    for link in document.iter("Hyperlink"):
        extras.add_link(targets.get(link.findtext("Properties/Destination"), ""), labels.get(link.get("Source"), ""))
    return extras


def _add_element(element: xml.Element, extras: Extras, styles: Styles) -> None:
    tag = element.tag
    if tag == "Link":  # pictures are mostly linked, not embedded, so their names identify them
        extras.refer_to([element.get("LinkResourceURI", "")] if element.get("StoredState") != "Embedded" else [])
        extras.add("pictures", [crc32(element.get("LinkResourceURI", "").rpartition("/")[2].encode())])
    elif tag in ("Note", "Change"):
        extras.comments |= tag == "Note"
        extras.tracked_changes |= tag == "Change"
        extras.add("remarks", [f"{element.get('ChangeType', tag)} {_words(element)}"])
    elif tag == "HiddenText" or element.get("Visible") == "false":
        extras.add("other", [f"hidden {tag} {_words(element)}"])
    elif tag == "ParagraphStyleRange" and (first := next(element.iter("Content"), None)) is not None:
        formats = list(formats_of(first, styles))
        if setting(formats, "BulletsAndNumberingListType") == "NumberedList":  # its numbers are not worked out
            extras.add("other", [f"numbered {setting(formats, 'NumberingStartAt') or 1} {_words(element).split()[:1]}"])
    elif not _HARMLESS.fullmatch(tag):
        extras.add("other", [(tag, sorted(it for it in element.items() if not _ID_OR_PLACE.fullmatch(it[0])))])


def _words(element: xml.Element) -> str:
    return "".join(content.text or "" for content in element.iter("Content"))
