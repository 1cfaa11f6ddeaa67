"""What form fields, task lists and Confluence's emoticons show, as text."""

from selectolax.lexbor import LexborNode

from dedup.extract.emoticons import emoticon
from dedup.extract.html.tags import prepend
from dedup.extract.placeholders import placeholder
from dedup.text.marks import box

_NOT_SHOWN = ("hidden", "password")
_BUTTONS = ("submit", "reset", "button", "image")


def write_input(node: LexborNode) -> None:
    attributes = node.attributes
    kind, value = (attributes.get("type") or "").lower(), attributes.get("value") or ""
    if kind in ("checkbox", "radio"):
        node.replace_with(f" {box('checked' in attributes)} ")
    elif kind in _BUTTONS:
        node.replace_with(placeholder("other", value, attributes.get("src")))
    elif kind not in _NOT_SHOWN:
        node.replace_with(f" {value} " if value else placeholder("other", attributes.get("placeholder")))


def write_choice(node: LexborNode) -> None:
    """Replace a drop-down list by what is chosen in it. The other options are there for whoever opens it."""
    options = node.css("option")
    chosen = [option for option in options if "selected" in option.attributes]
    if "multiple" not in node.attributes:
        chosen = chosen[-1:] or options[:1]
    shown = " ".join(option.attributes.get("label") or option.text() for option in chosen)
    node.replace_with(f" {shown} {placeholder('other', *(option.text().strip() for option in options))}")


def write_drawn_box(node: LexborNode) -> None:
    """Write a box that style sheets draw: a task of Confluence or Notion, or any element in the role of a box."""
    attributes = node.attributes
    classes = (attributes.get("class") or "").split()
    ticked = attributes.get("aria-checked") == "true" or "checked" in classes or "checkbox-on" in classes
    beside = node.parent if "checkbox" in classes and node.parent and not node.text().strip() else node
    prepend(beside, f"{box(ticked)} ")


def write_emoticon(node: LexborNode) -> None:
    attributes = node.attributes
    name = attributes.get("data-emoticon-name") or (attributes.get("alt") or "").strip("()")
    if name:
        node.replace_with(emoticon(name, attributes.get("data-emoji-fallback") or ""))
