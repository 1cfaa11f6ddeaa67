"""Tracked changes as markup: making, signing, accepting and inverting them."""

from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from lxml import etree

from dedup.actions.merge_draft.markup import (
    AUTHOR,
    CELL,
    DELETED,
    DELETED_FORMS,
    INSERTED,
    PARAGRAPH,
    PARAGRAPH_PROPERTIES,
    ROW,
    RUN_PROPERTIES,
    TABLE,
    W,
    add_run,
    next_block,
    remove,
)
from dedup.extract.xml import Element, holds

_SECTION = W + "sectPr"
_REMOVALS = (DELETED, W + "moveFrom", W + "cellDel")
_HISTORY = [
    *(f"{W}{kind}Change" for kind in ("rPr", "pPr", "sectPr", "tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr")),
    *(f"{W}move{side}Range{end}" for side in ("From", "To") for end in ("Start", "End")),
    *(f"{W}customXml{kind}Range{end}" for kind in ("Ins", "Del", "MoveFrom", "MoveTo") for end in ("Start", "End")),
    *(W + name for name in ("numberingChange", "cellIns", "cellMerge")),
]


def insertion(text: str, like: Element | None) -> Element:
    """Make a tracked insertion of text, formatted like another run."""
    inserted = etree.Element(INSERTED, nsmap={"w": W.strip("{}")})
    run = add_run(inserted, text)
    if like is not None and (properties := like.find(RUN_PROPERTIES)) is not None:
        run.insert(0, deepcopy(properties))
    return inserted


def paragraph_like(model: Element) -> Element:
    """Make an empty paragraph with the model's formatting. It ends no section, and its mark is not tracked."""
    paragraph = model.makeelement(PARAGRAPH)
    if (properties := model.find(PARAGRAPH_PROPERTIES)) is not None:
        paragraph.append(deepcopy(properties))
        etree.strip_elements(paragraph, _SECTION, INSERTED, DELETED)
    return paragraph


def delete_run(run: Element) -> Element:
    """Mark a run as deleted, and return the deletion that now holds it."""
    deletion = run.getprevious()
    if deletion is None or deletion.tag != DELETED:
        deletion = run.makeelement(DELETED)
        run.addprevious(deletion)
    deletion.append(run)
    for child in run:
        child.tag = DELETED_FORMS.get(child.tag, child.tag)
    return deletion


def track_mark(paragraph: Element, change: str) -> None:
    properties = _child(paragraph, PARAGRAPH_PROPERTIES, 0)
    _child(_child(properties, RUN_PROPERTIES, len(properties) - len(properties.findall(_SECTION))), change, 0)


def is_mark_tracked(paragraph: Element, change: str) -> bool:
    return paragraph.find(f"{PARAGRAPH_PROPERTIES}/{RUN_PROPERTIES}/{change}") is not None


def track_row(row: Element, change: str) -> None:
    etree.SubElement(_child(row, W + "trPr", len(row.findall(W + "tblPrEx"))), change)
    for paragraph in row.iter(PARAGRAPH):
        track_mark(paragraph, change)


def _child(parent: Element, tag: str, position: int) -> Element:
    """Return a child, making a missing one at the given position, as the format prescribes their order."""
    child = parent.find(tag)
    if child is None:
        child = parent.makeelement(tag)
        parent.insert(position, child)
    return child


def sign(roots: Sequence[Element]) -> None:
    """Give each change its author, its date and an id that no bookmark or comment has, as they share one series."""
    taken = {element.get(W + "id") for root in roots for element in root.iter(W + "bookmarkStart", W + "comment")}
    ids = (name for name in map(str, count(1)) if name not in taken)
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    for root in roots:
        for change in root.iter(INSERTED, DELETED):
            change.attrib.update({W + "id": next(ids), W + "author": AUTHOR, W + "date": now})


def invert(root: Element) -> None:
    """Swap insertions and deletions, so that a reader that accepts all changes sees them rejected."""
    opposites = {INSERTED: DELETED, DELETED: INSERTED} | {deleted: plain for plain, deleted in DELETED_FORMS.items()}
    for element in list(root.iter(*opposites)):
        element.tag = opposites[element.tag]


def accept_all(root: Element) -> None:
    etree.strip_elements(root, *_HISTORY)
    for removal in reversed(list(root.iter(*_REMOVALS))):  # so that a chain of joined paragraphs moves each once
        properties = removal.getparent()
        owner = properties.getparent()
        if properties.tag in (W + "trPr", W + "tcPr") and owner.getparent() is not None:
            remove(owner)
        elif properties.tag == RUN_PROPERTIES and owner.tag == PARAGRAPH_PROPERTIES:
            _join_to_next(owner.getparent())
    etree.strip_elements(root, *_REMOVALS)
    etree.strip_tags(root, INSERTED, W + "moveTo")
    for emptied in [element for element in root.iter(TABLE, ROW) if not holds(element, CELL)]:
        remove(emptied)


def _join_to_next(paragraph: Element) -> None:
    following = next_block(paragraph)
    if following is not None and following.tag == PARAGRAPH:
        start = int(following.find(PARAGRAPH_PROPERTIES) is not None)
        following[start:start] = [child for child in paragraph if child.tag != PARAGRAPH_PROPERTIES]
        remove(paragraph)
