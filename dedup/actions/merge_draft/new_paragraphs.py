"""Inserting whole paragraphs and table rows, formatted like their neighbours."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import chain
from typing import NamedTuple

from lxml import etree

from dedup.actions.merge_draft import revisions
from dedup.actions.merge_draft.markup import CELL, INSERTED, PARAGRAPH, ROW, RUN, TEXT, TEXT_BOX, W, next_block
from dedup.actions.merge_draft.word_text import WordText
from dedup.extract.xml import Element, holds

LONGEST_HEADING = 80
_OUTSIDE_THE_BODY = (TEXT_BOX, W + "footnote", W + "endnote")


class _Neighbour(NamedTuple):
    paragraph: Element
    length: int
    precedes: bool


def insert_paragraphs(text: WordText, position: int, lines: Sequence[str]) -> bool:
    """Insert lines as paragraphs or rows. Return False if the position is at a line break inside a paragraph."""
    neighbours = _neighbours(text, position)
    if not neighbours:
        return False
    model = max(neighbours, key=lambda neighbour: _suitability(neighbour, lines))
    row = _row_ended_by(neighbours[0].paragraph) if neighbours[0].precedes else None
    in_table = next(model.paragraph.iterancestors(CELL), None) is not None
    if row is not None and in_table and len(lines) % len(row.findall(CELL)) == 0:
        _add_rows(row, lines)
        return True
    if in_table:  # the cell is the last resort for lines that make no row
        model = min(neighbours, key=lambda neighbour: len(list(neighbour.paragraph.iterancestors(CELL))))
    _add_beside(text, model, lines)
    return True


def _neighbours(text: WordText, position: int) -> list[_Neighbour]:
    """Return the paragraphs with text that end before the position and begin after it."""
    characters = text.characters
    end, start = position, position
    while end and characters[end - 1].isspace():
        end -= 1
    while start < len(characters) and characters[start].isspace():
        start += 1
    marks = [at for at in range(end, start) if text.atom_at(at).element.tag == PARAGRAPH]
    neighbours = []
    if end and marks and not holds(text.atom_at(marks[0]).element, TEXT_BOX):
        neighbours.append(_Neighbour(text.atom_at(marks[0]).element, end - characters.rfind("\n", 0, end), True))
    if start < len(characters) and (marks or not end):
        paragraph = next(text.atom_at(start).element.iterancestors(PARAGRAPH), None)
        if paragraph is not None:
            neighbours.append(_Neighbour(paragraph, characters.find("\n", start) - start, False))
    if marks and not neighbours:
        neighbours.append(_Neighbour(text.atom_at(marks[0]).element, 1, True))
    return neighbours


def _suitability(neighbour: _Neighbour, lines: Sequence[str]) -> tuple[bool, float]:
    """Rank a neighbour as a model: the body before notes and boxes, then by like length, which avoids headings."""
    in_body = next(neighbour.paragraph.iterancestors(*_OUTSIDE_THE_BODY), None) is None
    shorter, longer = sorted((neighbour.length, max(map(len, lines))))
    return in_body, shorter / longer


def _add_beside(text: WordText, neighbour: _Neighbour, lines: Sequence[str]) -> None:
    model = neighbour.paragraph
    # The last mark of a cell, a note or the body cannot be removed, so the one before it counts as the new one.
    is_last = neighbour.precedes and next_block(model) is None
    outgrows_heading = max(map(len, lines)) > max(LONGEST_HEADING, 2 * neighbour.length)
    as_running_text = outgrows_heading and not is_last and model.getparent().tag == W + "body"
    new = [_new_paragraph(text.typical_paragraph if as_running_text else model, line) for line in lines]
    for paragraph in [model, *new[:-1]] if is_last else new:
        revisions.track_mark(paragraph, INSERTED)
    for paragraph in reversed(new) if neighbour.precedes else new:
        (model.addnext if neighbour.precedes else model.addprevious)(paragraph)


def _new_paragraph(model: Element, line: str) -> Element:
    paragraph = revisions.paragraph_like(model)
    main_run = max(model.iterchildren(RUN), key=lambda run: len(run.findtext(TEXT) or ""), default=None)
    paragraph.append(revisions.insertion(line, main_run))
    return paragraph


def _row_ended_by(paragraph: Element) -> Element | None:
    """Return the row whose last text this paragraph holds, if it is simple enough to serve as a pattern."""
    row = next(paragraph.iterancestors(ROW), None)
    if row is None or not row.findall(CELL) or holds(row, W + "vMerge"):
        return None
    with_text = [other for other in row.iter(PARAGRAPH) if other is paragraph or holds(other, TEXT)]
    return row if with_text[-1] is paragraph else None


def _add_rows(pattern: Element, lines: Sequence[str]) -> None:
    cells = pattern.findall(CELL)
    for start in reversed(range(0, len(lines), len(cells))):
        row = pattern.makeelement(ROW)
        row.extend(map(deepcopy, chain(pattern.findall(W + "tblPrEx"), pattern.findall(W + "trPr"))))
        etree.strip_elements(row, W + "tblHeader")
        for model, line in zip(cells, lines[start : start + len(cells)], strict=True):
            cell = etree.SubElement(row, CELL)
            cell.extend(map(deepcopy, model.findall(W + "tcPr")))
            cell.append(_new_paragraph(next(model.iter(PARAGRAPH), model), line))
        revisions.track_row(row, INSERTED)
        pattern.addnext(row)
