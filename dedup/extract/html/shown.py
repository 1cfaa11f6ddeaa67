"""All that a part of a page shows: its text with the marks in it, and the rest as extras."""

import re
from collections.abc import Callable
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser, LexborNode

from dedup.extract.extras import Extras
from dedup.extract.html import controls, lists
from dedup.extract.html.addresses import Resources, link_target, picture_name
from dedup.extract.html.looks import write_looks
from dedup.extract.html.styles import style_sheet, write_styles
from dedup.extract.html.tags import UNSHOWN, markup_text, remove, text_nodes
from dedup.extract.looks import cell_look
from dedup.extract.paragraphs import tidy_marked
from dedup.extract.placeholders import cell_endings, placeholder, take_placeholders
from dedup.text.tracking import untracked

_ADDRESSES = ("src", "data", "data-src", "poster", "srcdoc", "value", "code")
# Pages that load their pictures late give a stand-in as `src`. Confluence numbers its files, but gives their names.
_PICTURE_ADDRESSES = ("data-linked-resource-default-alias", "data-src", "data-original", "src", "srcset")
_TAG = re.compile(r"<[^/][^>]*>")
_BACKGROUND = re.compile(r"url\(\s*['\"]?([^'\")]+)")
_OWN_ID = re.compile(r' (?:id|aria-labelledby)="[^"]*"|url\(#[^)]*\)')  # a site numbers them anew on each page
_ATTRIBUTES = re.compile(r" [^<>]*(?=>)|\s+")


def fragment_text(markup: str, extras: Extras | None = None, resources: Resources | None = None) -> str:
    """Return all the text that a browser would show, and add the rest to `extras`."""
    tree = LexborHTMLParser(markup)
    if tree.body is None:
        return ""
    reader = ShownContent(extras or Extras(), style_sheet(tree), resources)
    remove(tree.body, UNSHOWN)
    return reader.text(tree.body)


class ShownContent:
    """Reads the parts of one page, from which `UNSHOWN` has been removed. Reading a part changes it."""

    def __init__(self, extras: Extras, sheet: str = "", resources: Resources | None = None) -> None:
        self._extras, self._sheet, self._resources = extras, sheet, resources

    def text(self, root: LexborNode) -> str:
        self.write_marks(root)
        return tidy_marked(take_placeholders(markup_text(root.html or ""), self._extras))

    def write_marks(self, root: LexborNode) -> None:
        """Write into the tree's text what else it shows."""
        markup = "".join(set(_TAG.findall(root.html or ""))).lower()

        def each(sign: str, selector: str, write: Callable[[LexborNode], None]) -> None:
            """Searching the tags for a sign is far quicker than matching a selector that finds nothing."""
            for node in reversed(root.css(selector)) if sign in markup else ():
                if node.mem_id != root.mem_id or node.tag == "ol":
                    write(node)

        each("href", "a[href], area[href]", self._add_link)
        each("msodel", ".msoDel", self._drop_deletion)
        each("mso-list", "[style='mso-list:Ignore']", lists.drop_typed_bullet)
        each("<input", "input", controls.write_input)
        each("<select", "select", controls.write_choice)
        each("<math", "math", _note_formula)
        write_styles(root, markup, self._sheet)
        each("inline-task", ".inline-task-list > li", controls.write_drawn_box)
        each("checkbox-o", ".checkbox-on, .checkbox-off", controls.write_drawn_box)
        each("aria-checked", "[aria-checked]", controls.write_drawn_box)
        each("emoticon", "img.emoticon", controls.write_emoticon)
        each("<svg", "svg:not(svg svg)", _replace_drawing)
        each("<img", "img", self._replace_picture)
        each("url(", "[style*='url(']", self._note_background)
        for tag in ("iframe", "object", "embed", "video", "audio", "canvas", "applet", "progress", "meter"):
            each(f"<{tag}", tag, self._replace_embedded)
        each("<button", "button:not([aria-expanded])", _replace_button)
        each("<i ", "i[class]:empty", _replace_icon)
        each("<span ", "span[class]:empty:not(pre *)", _replace_icon)
        each("aui-icon", ".aui-icon", _replace_icon)
        each("status-macro", ".status-macro", _note_classes)
        each("hidden", "[hidden]", _note_hidden)
        each("display:", "[style*='display:none'], [style*='display: none']", _note_hidden)
        each("<ol", "ol:not(pre *)", lists.write_numbers)
        each("<tr", "tr", _mark_cells)
        write_looks(root, markup, self._sheet)

    def _add_link(self, node: LexborNode) -> None:
        target = node.attrs.get("href") or ""
        if not target.startswith("#"):
            self._extras.add_link(link_target(target), node.text(), written=target)

    def _drop_deletion(self, node: LexborNode) -> None:
        self._extras.tracked_changes = True
        self._extras.add("remarks", node.text().split())
        node.decompose()

    def _replace_picture(self, node: LexborNode) -> None:
        attributes = node.attributes
        if attributes.get("width") in ("0", "1") and attributes.get("height") in ("0", "1"):
            return  # it counts the page's readers
        address = next(filter(None, map(attributes.get, _PICTURE_ADDRESSES)), "")
        node.replace_with(self._picture(address, attributes.get("alt") or ""))

    def _note_background(self, node: LexborNode) -> None:
        for address in _BACKGROUND.findall(node.attributes["style"] or ""):
            node.insert_child(self._picture(address, ""))

    def _picture(self, address: str, description: str) -> str:
        self._add_held(address)
        self._extras.refer_to([address])
        return placeholder("pictures", picture_name(address, self._resources), description)

    def _add_held(self, address: str) -> None:
        """Add the bytes behind an address, where the file holds them. A page that only names them has the same name."""
        if self._resources and (held := self._resources(address)) and not address.startswith("cid:"):
            self._extras.add("other", [crc32(held)])

    def _replace_embedded(self, node: LexborNode) -> None:
        parts = [node, *(inner for inner in node.css("source, track, param, embed") if inner.mem_id != node.mem_id)]
        addresses = [address for part in parts for name in _ADDRESSES if (address := part.attributes.get(name))]
        for address in addresses:
            self._add_held(address)
        self._extras.refer_to(addresses)
        names = (link_target(untracked(address)) for address in addresses)
        node.replace_with(placeholder("other", node.tag, *names, node.text().strip()))


def _replace_drawing(node: LexborNode) -> None:
    node.replace_with(placeholder("pictures", _OWN_ID.sub("", node.html or "")))


def _replace_button(node: LexborNode) -> None:
    node.replace_with(placeholder("other", node.text().strip()))


def _replace_icon(node: LexborNode) -> None:
    """A style sheet draws an icon in an empty element, chosen by its classes."""
    node.replace_with(_classes(node))


def _note_classes(node: LexborNode) -> None:
    node.insert_child(_classes(node))


def _classes(node: LexborNode) -> str:
    return placeholder("other", *sorted((node.attributes.get("class") or "").split()))


def _note_hidden(node: LexborNode) -> None:
    """Hidden text stays, since a click on a tab or heading often shows it."""
    if next(text_nodes(node), None):
        node.insert_child(placeholder("other", "hidden"))


def _note_formula(node: LexborNode) -> None:
    node.insert_after(placeholder("formulas", _ATTRIBUTES.sub("", node.html or "")))
    for part in node.css("mfrac > :first-child"):
        part.insert_after("/")


def _mark_cells(row: LexborNode) -> None:
    cells = [cell for cell in row.iter() if cell.tag in ("td", "th")]
    texts = [cell.text().strip() for cell in cells]
    for at, cell in enumerate(cells):
        if (attributes := cell.attributes) and (look := cell_look(attributes, bool(texts[at]))):
            cell.insert_child(look)
            texts[at] += look
    endings = cell_endings(texts)
    if any(endings) and not _is_layout(row):
        for cell, ending in zip(cells, endings, strict=True):
            cell.insert_child(ending)
    if cells and (attributes := row.attributes) and (look := cell_look(attributes, has_text=True)):
        cells[-1].insert_child(look + placeholder("formatting", "row"))


def _is_layout(row: LexborNode) -> bool:
    """Tell whether a row only arranges the page, so that its empty cells are margins."""
    table = row.parent.parent if row.parent else None
    return (table is not None and table.attributes.get("role") == "presentation") or row.css_first("table") is not None
