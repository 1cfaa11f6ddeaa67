"""What Word, PowerPoint and Excel packages have in common."""

import posixpath
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from dedup.extract import drawingml, xml
from dedup.extract.content import Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.package import Package, resolve
from dedup.extract.paragraphs import one_line
from dedup.extract.places import link_to

_STRICT = re.compile(rb'(?<=="http://)purl.oclc.org/ooxml/(\w+)/')


class Relationship(NamedTuple):
    kind: str  # the last word of its type, which the strict and the transitional format share
    part: str


def as_transitional(data: bytes) -> bytes:
    """Give a part in the strict format the namespaces of the usual one, which is all that differs for us."""
    return _STRICT.sub(rb"schemas.openxmlformats.org/\1/2006/", data) if b"//purl.oclc.org/" in data[:4096] else data


def parse(package: Package, part: str) -> xml.Element:
    return xml.parse(as_transitional(package.read(part)))


def drawing_text(root: xml.Element) -> str:
    """Return the text of a diagram or of a sheet's text boxes."""
    return drawingml.shown(root).text


def drawing_with_extras(package: Package, part: str, root: xml.Element, extras: Extras) -> str:
    """Return the text of a slide or of a sheet's drawing, and add all else in it to the extras."""
    shown = drawingml.shown(root)
    targets = outside_targets(package, part) if xml.holds(root, "{*}hlinkClick") else {}
    drawingml.add_stretches(root, targets, extras)
    return text_with_extras(package, part, shown, extras)


def text_with_extras(package: Package, part: str, shown: xml.MarkedText, extras: Extras) -> str:
    """Return a part's text, and add its other things to the extras: what they are, and where each of them stands."""
    refers = any(thing.startswith(drawingml.REFERENCE) for _, thing in shown.others)
    related = relationships(package, part) if refers else {}
    links = any(thing.startswith(drawingml.LINK) for _, thing in shown.others)
    targets = outside_targets(package, part) if links else {}
    placed = []
    for before, thing in shown.others:
        if thing.startswith(drawingml.REFERENCE):
            target = related.get(thing.removeprefix(drawingml.REFERENCE))
            thing = str(package.checksum(target.part) if target and target.kind == "image" else "")
        elif thing.startswith(drawingml.LINK):
            thing = link_to(targets.get(thing.removeprefix(drawingml.LINK), ""))
        elif not thing.startswith(drawingml.PLACE):
            extras.add("other", [thing])
        placed.append(before + thing)
    extras.add("formatting", ["\n".join(placed), *shown.tabbed])
    return shown.text


def relationships(package: Package, part: str) -> dict[str, Relationship]:
    """Return the parts that `part` refers to, by id. Pass "" for the package's own relationships."""
    return {
        link.get("Id"): Relationship(link.get("Type", "").rpartition("/")[2], target)
        for link in _listed(package, part)
        if link.get("TargetMode") != "External" and (target := resolve(part, link.get("Target", ""))) in package
    }


def outside_targets(package: Package, part: str) -> dict[str, str]:
    """Return the addresses that the links in `part` lead to, by id."""
    return {it.get("Id"): it.get("Target", "") for it in _listed(package, part) if it.get("TargetMode") == "External"}


def _listed(package: Package, part: str) -> Iterable[xml.Element]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", name + ".rels")
    return package.parse_part(listing).iter("{*}Relationship") if listing in package else ()


def parts_of_kind(related: dict[str, Relationship], *kinds: str) -> list[str]:
    return [part for kind, part in related.values() if kind in kinds]


def relationship_id(element: xml.Element) -> str:
    return next((value for name, value in element.items() if name.endswith("relationships}id")), "")


def main_part(package: Package, usual: str) -> str:
    if usual in package:
        return usual
    return next(iter(parts_of_kind(relationships(package, ""), "officeDocument")), usual)


def package_content(
    package: Package, format: str, text: str, *, read: Collection[str] = (), comments: bool = False
) -> Content:
    """Add the package's properties and extras to its text. `read` names parts in the text that have unusual names."""
    from dedup.extract.ooxml_parts import extras_of_parts

    extras = extras_of_parts(package, text, read)
    extras.comments |= comments
    values = xml.child_texts(package.parse_optional_part("docProps/core.xml"))
    author = values.get("creator") or values.get("lastModifiedBy")
    dated = document_date(values.get("modified") or values.get("created"))
    return Content(format, text, one_line(values.get("title")), one_line(author), dated, extras)
