"""PowerPoint presentations: the slides in the order shown, with their diagrams, and then the speaker notes."""

from dedup.extract import ooxml, xml
from dedup.extract.content import Content
from dedup.extract.extras import Extras
from dedup.extract.package import Package
from dedup.settings import ReadSettings
from dedup.text.marks import HIDDEN_SLIDE, with_notes

_FURNITURE = ("ftr", "hdr", "dt", "sldNum")


def read(package: Package, settings: ReadSettings) -> Content:
    main = ooxml.main_part(package, "ppt/presentation.xml")
    slides, extras = ooxml.relationships(package, main), Extras()
    shown: list[str] = []
    notes: list[str] = []
    layouts = set()
    for entry in package.parse_part(main).iterfind("{*}sldIdLst/{*}sldId"):
        slide = slides.get(ooxml.relationship_id(entry))
        if slide is None:
            raise ValueError("one of its slides is missing")
        related, root = ooxml.relationships(package, slide.part), ooxml.parse(package, slide.part)
        texts = [_text(package, slide.part, root, extras)]
        texts += [ooxml.drawing_text(ooxml.parse(package, it)) for it in ooxml.parts_of_kind(related, "diagramData")]
        if root.get("show") in ("0", "false"):
            notes += [HIDDEN_SLIDE, *texts]
        else:
            shown += texts
        for part in ooxml.parts_of_kind(related, "notesSlide"):
            notes.append(_text(package, part, ooxml.parse(package, part), Extras()))
        layouts.update(ooxml.parts_of_kind(related, "slideLayout"))
        extras.comments |= bool(ooxml.parts_of_kind(related, "comments"))
    masters = {it for part in layouts for it in ooxml.parts_of_kind(ooxml.relationships(package, part), "slideMaster")}
    for part in layouts | masters:
        extras.add_headers_footers([_text(package, part, ooxml.parse(package, part), extras, is_layout=True)])
    text = with_notes("\n".join(filter(None, shown)), "\n".join(filter(None, notes)))
    content = ooxml.package_content(package, "pptx", text)
    content.extras.update(extras)
    return content


def _text(package: Package, part: str, root: xml.Element, extras: Extras, is_layout: bool = False) -> str:
    """Return a slide's text without its footers. In a layout, every placeholder is only a prompt."""
    for placeholder in list(root.iter("{*}ph")):
        kind = placeholder.get("type")
        if (is_layout or kind in _FURNITURE) and (shape := next(placeholder.iterancestors("{*}sp"), None)) is not None:
            if kind in ("ftr", "hdr") and not is_layout:
                extras.add_headers_footers(shape.itertext("{*}t", with_tail=False))
            shape.clear()
    return ooxml.drawing_with_extras(package, part, root, extras)
