"""Safe XML parsing, and text extraction by XSLT, which keeps the walk over the elements in C."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from lxml import etree

from dedup.extract.paragraphs import PARAGRAPH, tidy_marked

Element: TypeAlias = Any  # lxml has no type information

# For `etree.XMLParser` and `etree.iterparse` alike. `huge_tree` admits embedded pictures of over 10 MB;
# libxml2 still refuses entities that multiply. Never add `collect_ids=False`: it makes libxml2 load DTDs.
SAFE_OPTIONS: Mapping[str, bool] = {"resolve_entities": False, "no_network": True, "load_dtd": False, "huge_tree": True}

END_PARAGRAPH = f"<xsl:text>{PARAGRAPH}</xsl:text>"
SPACE = "<xsl:text> </xsl:text>"


def parse(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(**SAFE_OPTIONS))


def parse_optional(data: bytes) -> Element:
    """Parse a part that the text does not need, such as properties. A missing or damaged one gives an empty element."""
    try:
        return parse(data)
    except etree.XMLSyntaxError:
        return etree.Element("empty")


def text_transform(templates: str, **namespaces: str) -> Callable[[Element], str]:
    """Compile XSLT templates into a function from an element to its tidy text."""
    prefixes = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in namespaces.items())
    stylesheet = (
        f'<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" {prefixes}>'
        f'<xsl:output method="text" encoding="UTF-8"/>{templates}</xsl:stylesheet>'
    )
    transform = etree.XSLT(parse(stylesheet.encode()), access_control=etree.XSLTAccessControl.DENY_ALL)
    return lambda element: tidy_marked(str(transform(element)))


def holds(root: Element, *tags: str) -> bool:
    return next(root.iter(*tags), None) is not None


def first_text(root: Element, *tags: str) -> str:
    """Return the text of the first of these tags that has any, in the order given."""
    return next((element.text for tag in tags for element in root.iter(tag) if element.text), "")


def child_texts(parent: Element | None) -> dict[str, str | None]:
    """Return the text of each child by its tag, without the namespace."""
    children = () if parent is None else parent.iterchildren("{*}*")
    return {child.tag.rpartition("}")[2]: child.text for child in children}
