"""The names of Word's elements, and small steps on them."""

from collections import defaultdict

from lxml import etree

from dedup.extract.xml import Element

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
VALUE = W + "val"
OFF = ("0", "false", "off")

Looks = defaultdict[Element, list[str]]  # the height and the link of each piece of text that has any


def value_of(parent: Element | None, tag: str) -> str | None:
    child = None if parent is None else parent.find(W + tag)
    return None if child is None else child.get(VALUE)


def number_of(parent: Element | None, tag: str) -> int | None:
    value = value_of(parent, tag) or ""
    return int(value) if value.isdecimal() else None


def text_of(element: Element) -> str:
    return "".join(piece.text or "" for piece in element.iter(W + "t", W + "delText"))


def new_text(text: str) -> Element:
    element = etree.Element(W + "t")
    element.text = text
    return element


def show_as(element: Element, text: str) -> None:
    element.clear()
    element.tag, element.text = W + "t", text
