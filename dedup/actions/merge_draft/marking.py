"""Writing edits into a Word file as tracked changes.

Edits are made from the last to the first, and a run or paragraph that is cut keeps its first half. So the elements
that earlier positions were traced to stay valid.
"""

from collections.abc import Sequence
from copy import deepcopy

from lxml import etree

from dedup.actions.merge_draft import revisions
from dedup.actions.merge_draft.edits import BREAK, TextEdit
from dedup.actions.merge_draft.markup import (
    DELETED,
    INSERTED,
    PARAGRAPH,
    PARAGRAPH_PROPERTIES,
    PICTURES,
    RUN,
    RUN_PROPERTIES,
    TEXT,
    TEXT_BOX,
    W,
    next_block,
    set_text,
)
from dedup.actions.merge_draft.new_paragraphs import insert_paragraphs
from dedup.actions.merge_draft.word_text import Atom, WordText
from dedup.extract.xml import Element, holds


def mark_edits(text: WordText, edits: Sequence[TextEdit]) -> None:
    for edit in reversed(edits):
        if edit.whole_lines and insert_paragraphs(text, edit.start, edit.text.splitlines()):
            continue
        if edit.start == len(text.characters):
            continue  # there is no paragraph to hold it; the check of the finished draft notices
        deletion = _delete(text, edit.start, edit.end)
        if edit.text and deletion is not None:
            _insert_after(deletion, edit.text, like=deletion[0])
        elif edit.text:
            _insert_at(text, edit.start, edit.text)


def _delete(text: WordText, start: int, end: int) -> Element | None:
    """Mark a range as deleted. Return the last deletion in its first paragraph, which is where new text goes."""
    indexes = range(text.index_at(start), text.index_at(end - 1) + 1) if start < end else ()
    place, in_first_paragraph = None, True
    for index in indexes:
        atom, offset = text.atoms[index], text.starts[index]
        if atom.element.tag == PARAGRAPH:
            _delete_mark(atom.element)
            in_first_paragraph = False
        elif atom.is_in_run:
            _cut(atom.element, min(end - offset, len(atom.text)))
            run = _cut(atom.element, max(start - offset, 0))
            deletion = revisions.delete_run(run)
            place = deletion if in_first_paragraph else place
    return place


def _delete_mark(paragraph: Element) -> None:
    """Join a paragraph to the next, unless no paragraph follows, or this one holds a picture or ends a section."""
    following = next_block(paragraph)
    if following is not None and following.tag == PARAGRAPH and not holds(paragraph, *PICTURES, W + "sectPr"):
        revisions.track_mark(paragraph, DELETED)


def _cut(element: Element, offset: int) -> Element | None:
    """Cut a run at an offset into one of its children. Return the run that begins there, if any is left."""
    run = element.getparent()
    moved = list(element.itersiblings())
    if not offset:
        if all(sibling.tag == RUN_PROPERTIES for sibling in element.itersiblings(preceding=True)):
            return run
        moved.insert(0, element)
    elif element.tag == TEXT and offset < len(element.text):
        moved.insert(0, element.makeelement(TEXT))
        set_text(moved[0], element.text[offset:])
        set_text(element, element.text[:offset])
    if not moved:
        return None
    tail = run.makeelement(RUN)
    tail.extend([*map(deepcopy, run.findall(RUN_PROPERTIES)), *moved])
    run.addnext(tail)
    return tail


def _insert_at(text: WordText, position: int, new: str) -> None:
    """Insert text as part of the word before it, unless only the word after it is outside a link or field."""
    index = text.index_at(position)
    after = text.atoms[index]
    before = text.atom_at(position - 1) if position else None
    if before and before.is_in_run and (_is_plain(before) or not _is_plain(after)):
        _cut(before.element, position - text.starts[text.index_at(position - 1)])
        _insert_after(before.element.getparent(), new, like=before.element.getparent())
        return
    # There is no run to insert after, so an empty one marks the place for a moment.
    place = after.element.makeelement(RUN)
    run = _cut(after.element, position - text.starts[index]) if after.is_in_run else None
    if run is not None:
        (run.getparent() if run.getparent().tag == DELETED else run).addprevious(place)
    elif after.element.tag == PARAGRAPH:
        after.element.append(place)
    else:
        return
    _insert_after(place, new, like=run)
    place.getparent().remove(place)


def _is_plain(atom: Atom) -> bool:
    return atom.is_in_run and not atom.in_field and atom.element.getparent().getparent().tag == PARAGRAPH


def _insert_after(place: Element, new: str, like: Element | None) -> None:
    """Insert lines after an element. The last goes in first, so each break splits the paragraph at the same place."""
    if place.tag == RUN and place.getparent().tag == W + "hyperlink" and place.getnext() is None:
        place, like = place.getparent(), None  # words that follow a link are no part of it
    for number, line in reversed(list(enumerate(new.split(BREAK)))):
        if line:
            place.addnext(revisions.insertion(line, like))
        if number:
            _break_after(place, like)


def _break_after(place: Element, like: Element | None) -> None:
    paragraph = place.getparent()
    # A link or content control cannot span paragraphs, and a text box must not change its place in the text.
    if paragraph.tag != PARAGRAPH or holds(paragraph, TEXT_BOX):
        line_break = revisions.insertion("", like)
        etree.strip_elements(line_break, TEXT)
        etree.SubElement(line_break[0], W + "br")
        place.addnext(line_break)
        return
    head, tail = revisions.paragraph_like(paragraph), paragraph.makeelement(PARAGRAPH)
    tail.extend([*paragraph.findall(PARAGRAPH_PROPERTIES), *place.itersiblings()])
    paragraph[:0] = list(head)
    revisions.track_mark(paragraph, INSERTED)
    paragraph.addnext(tail)
