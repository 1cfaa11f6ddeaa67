"""Writing into InDesign's stories what their formatting and their tables say."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from dedup.extract import xml
from dedup.extract.symbol_fonts import shown_in
from dedup.text.marks import raised, struck, with_empty_cells

Styles = dict[str, xml.Element]
_RANGES = {"CharacterStyleRange": "AppliedCharacterStyle", "ParagraphStyleRange": "AppliedParagraphStyle"}


def styles_in(root: xml.Element) -> Styles:
    return {style.get("Self"): style for style in root.iter("CharacterStyle", "ParagraphStyle")}


def write_marks(story: xml.Element, styles: Styles) -> None:
    for content in story.iter("Content"):
        text = written = "".join([content.text or "", *(child.tail or "" for child in content)])
        formats = list(formats_of(content, styles))
        text = shown_in(next(filter(None, (it.findtext("Properties/AppliedFont") for it in formats)), ""), text)
        if setting(formats, "Position") in ("Superscript", "OTSuperscript"):
            text = raised(text)
        if setting(formats, "StrikeThru") == "true":
            text = struck(text)
        if text != written:
            content.clear()
            content.text = text
    for table in story.iter("Table"):
        for _, row in groupby(table.iterchildren("Cell"), lambda cell: cell.get("Name", "").partition(":")[2]):
            _mark_empty(list(row))


def formats_of(content: xml.Element, styles: Styles) -> Iterator[xml.Element]:
    """Yield the ranges and styles that format a text, each before those that it overrides."""
    for around in content.iterancestors(*_RANGES, "Cell", "Footnote"):
        if around.tag not in _RANGES:
            return
        yield around
        name, met = around.get(_RANGES[around.tag]), set()
        while name in styles and name not in met:
            met.add(name)
            yield styles[name]
            name = styles[name].findtext("Properties/BasedOn")


def setting(formats: Iterable[xml.Element], name: str) -> str:
    return next(filter(None, (format.get(name) for format in formats)), "")


def _mark_empty(cells: list[xml.Element]) -> None:
    texts = ["".join(content.text or "" for content in cell.iter("Content")).strip() for cell in cells]
    for cell, text, marked in zip(cells, texts, with_empty_cells(texts), strict=False):
        if not text:
            cell.append(cell.makeelement("Content"))
            cell[-1].text = marked
