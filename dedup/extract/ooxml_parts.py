"""The parts of a Word, PowerPoint or Excel package that are not in its text. One that is not known here is `other`."""

import re
from collections.abc import Collection

from dedup.extract import ooxml, xml
from dedup.extract.extras import Extras
from dedup.extract.package import Package

_PARTS = {
    # Directories, properties, a library's metadata, fonts, styles, settings and the state of the editor.
    "harmless": r"""\[content_types].xml | (docprops|customxml|docmetadata|\[trash]|_xmlsignatures)/.* | .*\.psmdcp
        | \w+/(theme|fonts|printersettings|persons|webextensions|changesinfos|tags|\w+masters)/(?<!slidemasters/).*
        | word/(glossary/)?(styles|styleswitheffects|settings|websettings|fonttable|numbering|people)\d*.xml
        | word/(comments(ids|extended|extensible)|intelligence\d*).xml
        | ppt/(presprops|viewprops|tablestyles|commentauthors|authors|revisioninfo).xml
        | xl/(calcchain|styles|metadata|commentsmeta\d*)(.xml|.bin)?
        | \w+/(charts|diagrams)/(colors|style|quickstyle|drawing)\d*.xml""",
    # Each format's reader sees to these.
    "read": r"""word/(document|footnotes|endnotes|header|footer)\w*.xml | \w+/diagrams/data\d*.xml
        | ppt/(presentation.xml|(slides|notesslides|slidelayouts|slidemasters)/[^/]*)
        | xl/((workbook|sharedstrings).(xml|bin)|worksheets/[^/]*)""",
    "pictures": r"(\w+/)?media/.*",
    "charts": r"\w+/charts/chart\w*.xml",
    "attachments": r"\w+/embeddings/.*",
    "remarks": r"\w+/(comments\d*.xml|(threaded)?comments/.*)",
    "drawing": r"xl/drawings/drawing\d*.xml",
    "controls": r"\w+/drawings/vmldrawing\w*.vml",
    "wording": r"word/glossary/document.xml | \w+/diagrams/layout\d*.xml",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _PARTS.items()), re.VERBOSE)
_COMMENTS = ("{*}comment", "{*}cm", "{*}threadedComment")
_IN_A_CHART = ("{*}v", "{*}t", "{*}barDir", "{*}grouping", "{*}min", "{*}max", "{*}logBase", "{*}trendlineType")


def extras_of_parts(package: Package, text: str, read: Collection[str] = ()) -> Extras:
    extras = Extras(signature="_xmlsignatures/origin.sigs" in package)
    elsewhere = {part.lower() for part in read}
    targets: list[str] = []
    for name in package.files():
        if name.endswith(".rels"):
            targets += _outside_targets(package, name, extras)
        elif name not in elsewhere:
            known = _KIND.fullmatch(name)
            _add_part(package, name, str(known.lastgroup) if known else "other", extras)
    extras.add_links(targets, text)
    return extras


def _add_part(package: Package, name: str, kind: str, extras: Extras) -> None:
    if kind in ("harmless", "read"):
        return
    if kind in ("pictures", "attachments", "other"):
        extras.add(kind, [package.checksum(name)])  # type: ignore[arg-type]
        return
    root = xml.parse_optional(ooxml.as_transitional(package.read(name)))
    if root.tag == "empty":  # damaged
        extras.add("other", [package.checksum(name)])
    elif kind == "charts":
        plots = [it.tag.rpartition("}")[2] for it in root.iterfind(".//{*}plotArea/{*}*") if it.tag.endswith("Chart")]
        values = [it.text or it.get("val") for it in root.iter(*_IN_A_CHART)]
        extras.add("charts", [(plots, values, [it.text for it in root.iterfind(".//{*}lvl/{*}pt")])])
    elif kind == "remarks":
        extras.add("remarks", (f"{it.get('ref', '')} {_letters(it)}" for it in root.iter(*_COMMENTS)))
    elif kind == "drawing":
        ooxml.drawing_with_extras(package, name, root, extras)
    elif kind == "controls":  # the other shapes here are the frames of comments
        controls = (it for it in root.iter("{*}ClientData") if it.get("ObjectType") != "Note")
        extras.add("other", ("".join("".join(it.getparent().itertext()).split()) for it in controls))
    else:
        extras.add("other", [root.get("uniqueId") or _letters(root)])


def _letters(element: xml.Element) -> str:
    return "".join("".join(element.itertext("{*}t", "{*}text", with_tail=False)).split())


def _outside_targets(package: Package, listing: str, extras: Extras) -> list[str]:
    """Return the targets that are compared. A template is only noted as needed."""
    if b"External" not in (data := package.read(listing)):
        return []
    links = xml.parse_optional(data).findall("{*}Relationship[@TargetMode='External']")
    extras.refer_to(link.get("Target", "") for link in links)
    return [link.get("Target", "") for link in links if not link.get("Type", "").endswith("/attachedTemplate")]
