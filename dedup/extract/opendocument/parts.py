"""The parts of an OpenDocument package that are not in its text. One that is not known here is `other`."""

import re

from dedup.extract import xml
from dedup.extract.content import Content, document_date, needs_password
from dedup.extract.extras import Extras
from dedup.extract.opendocument.names import OFFICE
from dedup.extract.package import Package
from dedup.extract.paragraphs import one_line

_MANIFEST = "META-INF/manifest.xml"
# What the readers see to, and then previews, fonts, settings and the state of the editor.
_READ_OR_HARMLESS = re.compile(
    r"""content.xml | (.*/)?(mimetype|(styles|meta|settings).xml|manifest.rdf|layout-cache)
    | (.*/)?(meta-inf|thumbnails|objectreplacements|fonts|configurations2)/.* | pictures/tablepreview\d*.svm
    | (basic|dialogs)/(.*/)?(script|dialog)-l[bc].xml""",
    re.VERBOSE,
)


def refuse_encrypted(package: Package) -> None:
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise needs_password()


def package_content(package: Package, format: str, text: str, *, comments: bool = False) -> Content:
    """Add the package's properties and extras to its text."""
    extras = Extras(signature="META-INF/documentsignatures.xml" in package, comments=comments)
    for name in package.files():
        if _READ_OR_HARMLESS.fullmatch(name):
            continue
        if name.endswith("/content.xml"):
            add_embedded(package.parse_optional_part(name), extras)
        else:
            is_picture, is_file = name.startswith(("pictures/", "media/")), name.startswith("object")
            extras.add("pictures" if is_picture else "attachments" if is_file else "other", [package.checksum(name)])
    return Content(format, text, *properties(package.parse_optional_part("meta.xml")), extras)


def add_embedded(root: xml.Element, extras: Extras) -> None:
    """Add a chart, an equation or another document that is embedded as XML."""
    body = next(root.iter(OFFICE + "body"), root)
    words = "".join(body.itertext()).split()
    if xml.holds(body, OFFICE + "chart"):
        kinds = [
            value for it in body.iter("{*}chart", "{*}series") for key, value in it.items() if key.endswith("}class")
        ]
        extras.add("charts", [(kinds, words)])
    else:
        extras.add("formulas" if xml.holds(root, "{*}math") else "attachments", [words])


def properties(root: xml.Element) -> tuple[str, str, float | None]:
    values = xml.child_texts(root.find(OFFICE + "meta"))
    author = values.get("initial-creator") or values.get("creator")
    dated = document_date(values.get("date") or values.get("creation-date"))
    return one_line(values.get("title")), one_line(author), dated
