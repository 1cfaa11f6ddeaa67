"""PowerPoint files from before 2007 (PPT) and Word files from before 1997, as far as office_oxide shows them."""

from base64 import b64decode
from collections.abc import Iterator
from typing import Any, Literal
from zlib import crc32

import office_oxide

from dedup.extract.content import Content, needs_password
from dedup.extract.extras import Extras
from dedup.extract.fonts import HEIGHT_BY_NAME, font_of
from dedup.extract.ole import Container
from dedup.extract.paragraphs import tidy
from dedup.extract.ppt_notes import text_boxes_in_notes
from dedup.settings import ReadSettings
from dedup.text import marks

_CHILDREN = ("content", "items", "nested", "rows")
_INLINE = ("text", "footnote_ref", "endnote_ref")


def read(data: bytes, settings: ReadSettings) -> Content:
    container, extras = Container(data), Extras()
    format: Literal["doc", "ppt"] = "doc" if container.stream("worddocument") else "ppt"
    try:
        # Its plain text would include headers, footers and comments; its tree tells them apart.
        sections = office_oxide.Document.from_bytes(data, format).to_ir()["sections"]
    except office_oxide.OfficeOxideError as error:
        if "encrypted" in str(error):
            raise needs_password() from error
        raise
    shown, notes = [], []
    for section in sections:
        if section.get("hidden"):
            notes += [marks.HIDDEN_SLIDE, _text(section.get("elements"), extras)]
        else:
            shown.append(_text(section.get("elements"), extras))
        notes.append(_text(section.get("speaker_notes"), extras))
        extras.add_headers_footers(
            _text(it, extras) for key, it in section.items() if key.endswith(("header", "footer"))
        )
    said = "\n".join(notes)
    notes += [it for it in map(tidy, text_boxes_in_notes(container.stream("powerpoint document"))) if it not in said]
    text = marks.with_notes(tidy("\n".join(shown)), tidy("\n".join(notes)))
    # The tree lacks shapes, charts, ticks and automatic numbers, so the streams behind it count as unread.
    return container.content(format, text, extras, read=())


def _text(node: Any, extras: Extras) -> str:
    return tidy("".join(_pieces(node, extras)))


def _pieces(node: Any, extras: Extras) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _pieces(child, extras)
    elif not isinstance(node, dict):
        return
    elif node.get("type") in _INLINE:
        if target := node.get("hyperlink"):
            extras.add_link(target, node.get("text", ""))
        yield _as_shown(node)
    elif node.get("marker") == "comment":
        extras.comments = True
        extras.add("remarks", ["".join(_text(node.get("content"), extras).split())])
    elif node.get("type") == "image":
        extras.add("pictures", [crc32(b64decode(node["data"]))] if node.get("data") else ())
    else:
        cells = marks.with_empty_cells([_text(cell, extras) for cell in node.get("cells") or ()])
        yield "\n" + "\n".join(cells)
        yield from _pieces([node.get(key) for key in _CHILDREN], extras)


def _as_shown(run: dict[str, Any]) -> str:
    name, text = run.get("font_name") or "", run.get("text", "")
    font = font_of(name, bool(run.get("strikethrough")), HEIGHT_BY_NAME.get(run.get("vertical_align", ""), ""))
    return font.show(text.upper() if run.get("all_caps") and not font.symbols else text)
