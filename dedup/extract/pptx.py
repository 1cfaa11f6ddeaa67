"""PowerPoint presentations: the slides in the order shown, each with its diagrams and speaker notes."""

from dedup.extract import ooxml
from dedup.extract.content import Content
from dedup.extract.package import Package
from dedup.settings import ReadSettings


def read(package: Package, settings: ReadSettings) -> Content:
    main = ooxml.main_part(package, "ppt/presentation.xml")
    slides = ooxml.relationships(package, main)
    parts, comments = [], False
    for entry in package.parse_part(main).iterfind("{*}sldIdLst/{*}sldId"):
        slide = slides.get(ooxml.relationship_id(entry))
        if slide is None:
            raise ValueError("one of its slides is missing")
        related = ooxml.relationships(package, slide.part)
        parts += [slide.part, *ooxml.parts_of_kind(related, "diagramData"), *ooxml.parts_of_kind(related, "notesSlide")]
        comments |= bool(ooxml.parts_of_kind(related, "comments"))
    text = "\n".join(filter(None, (ooxml.drawing_text(package.parse_part(part)) for part in parts)))
    return ooxml.package_content(package, "pptx", text, comments=comments)
