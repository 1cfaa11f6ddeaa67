"""Word and PowerPoint files from before 2007 (DOC, PPT)."""

from collections.abc import Iterator
from typing import Any, Literal

import office_oxide

from dedup.extract.content import Content, document_date, needs_password
from dedup.extract.extras import Extras
from dedup.extract.paragraphs import one_line, tidy
from dedup.extract.sniff import file_format
from dedup.settings import ReadSettings

_CHILDREN = ("content", "items", "nested", "rows", "cells")
_INLINE = ("text", "footnote_ref", "endnote_ref")


def read(data: bytes, settings: ReadSettings) -> Content:
    format: Literal["doc", "ppt"] = "ppt" if file_format(data) == "ppt" else "doc"
    try:
        # Its plain text would include headers, footers and comments; its tree tells them apart.
        tree = office_oxide.Document.from_bytes(data, format).to_ir()
    except office_oxide.OfficeOxideError as error:
        if "encrypted" in str(error):
            raise needs_password() from error
        raise
    elements = [element for section in tree["sections"] for element in section.get("elements", ())]
    shown = [element for element in elements if element.get("marker") != "comment"]
    properties = tree["metadata"]
    title, author = properties.get("title"), properties.get("author") or properties.get("last_modified_by")
    dated = document_date(properties.get("modified") or properties.get("created"))
    extras = Extras(comments=len(shown) < len(elements))
    return Content(format, tidy("".join(_texts(shown))), one_line(title), one_line(author), dated, extras)


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _texts(child)
    elif isinstance(node, dict):
        if node.get("type") in _INLINE:
            yield node.get("text", "")
        else:
            yield "\n"
            yield from _texts([node.get(key) for key in _CHILDREN])
