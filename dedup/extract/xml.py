"""Safe XML parsing, and text extraction by XSLT, which keeps the walk over the elements in C."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from dedup.extract.paragraphs import PARAGRAPH, tidy_marked
from dedup.extract.places import letters_of, tabbed_lines

Element: TypeAlias = Any  # lxml has no type information

# For `etree.XMLParser` and `etree.iterparse` alike. `huge_tree` admits embedded pictures of over 10 MB;
# libxml2 still refuses entities that multiply. Never add `collect_ids=False`: it makes libxml2 load DTDs.
SAFE_OPTIONS: Mapping[str, bool] = {"resolve_entities": False, "no_network": True, "load_dtd": False, "huge_tree": True}

END_PARAGRAPH = f"<xsl:text>{PARAGRAPH}</xsl:text>"
SPACE = "<xsl:text> </xsl:text>"
TAB = "<xsl:text>&#9;</xsl:text>"

_OTHER = "\ufdd0"  # a code that Unicode keeps for programs' own use
_LETTERS_BEFORE = 20
_UNKNOWN_ELEMENTS = f"""
    <xsl:template match="text()" priority="-2"/>
    <xsl:template match="*" priority="-2">{_OTHER}<xsl:value-of select="concat(local-name(), text())"/>
        <xsl:for-each select="@*[not(contains(' id name spid style-name text-style-name z-index ',
                                              concat(' ', local-name(), ' ')))]">
            <xsl:sort select="local-name()"/><xsl:value-of select="concat(' ', local-name(), '=', .)"/>
        </xsl:for-each>{_OTHER}<xsl:apply-templates/></xsl:template>
"""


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
    transform = _compile(templates, namespaces)
    return lambda element: tidy_marked(str(transform(element)))


class MarkedText(NamedTuple):
    text: str
    others: list[tuple[str, str]]  # each thing that is no text: the last letters before it, and what it is
    tabbed: list[str]  # the lines that tabs set in columns


MarkedTransform: TypeAlias = Callable[[Element], MarkedText]


def marked_transform(templates: str, **namespaces: str) -> MarkedTransform:
    """Like `text_transform`, but also report each element that no template knows, and what is marked as `other`."""
    transform = _compile(_UNKNOWN_ELEMENTS + templates, namespaces)

    def apply(element: Element) -> MarkedText:
        pieces = str(transform(element)).split(_OTHER)
        others, before = [], ""
        for text, thing in zip(pieces[::2], pieces[1::2], strict=False):
            before = (before + letters_of(text[-10 * _LETTERS_BEFORE :]))[-_LETTERS_BEFORE:]
            others.append((before, thing))
        text = "".join(pieces[::2])
        return MarkedText(tidy_marked(text), others, tabbed_lines(text, PARAGRAPH))

    return apply


def skip(prefix: str, names: str) -> str:
    """Return a template for elements that are harmless with all that they hold."""
    return f'<xsl:template match="{_any_of(prefix, names)}"/>'


def descend(prefix: str, names: str) -> str:
    """Return a template for elements that are harmless themselves, and hold others."""
    return f'<xsl:template match="{_any_of(prefix, names)}"><xsl:apply-templates/></xsl:template>'


def other(expression: str) -> str:
    """Return an instruction that reports the value of an XPath expression as something that is no text."""
    return f'<xsl:value-of select="concat(&apos;{_OTHER}&apos;, {expression}, &apos;{_OTHER}&apos;)"/>'


def _any_of(prefix: str, names: str) -> str:
    return " | ".join(f"{prefix}:{name}" for name in names.split())


def _compile(templates: str, namespaces: Mapping[str, str]) -> Any:
    prefixes = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in namespaces.items())
    stylesheet = (
        f'<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" {prefixes}>'
        f'<xsl:output method="text" encoding="UTF-8"/>{templates}</xsl:stylesheet>'
    )
    return etree.XSLT(parse(stylesheet.encode()), access_control=etree.XSLTAccessControl.DENY_ALL)


def holds(root: Element, *tags: str) -> bool:
    return next(root.iter(*tags), None) is not None


def first_text(root: Element, *tags: str) -> str:
    """Return the text of the first of these tags that has any, in the order given."""
    return next((element.text for tag in tags for element in root.iter(tag) if element.text), "")


def child_texts(parent: Element | None) -> dict[str, str | None]:
    """Return the text of each child by its tag, without the namespace."""
    children = () if parent is None else parent.iterchildren("{*}*")
    return {child.tag.rpartition("}")[2]: child.text for child in children}
