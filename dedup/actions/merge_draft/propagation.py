"""Deleting what has lost all its text, and removing what would bring old text back."""

from collections.abc import Sequence

from lxml import etree

from dedup.actions.merge_draft import revisions
from dedup.actions.merge_draft.markup import (
    DELETED,
    FALLBACK,
    INSERTED,
    PARAGRAPH,
    PICTURES,
    ROW,
    RUN,
    TEXT,
    W,
    next_block,
    remove,
)
from dedup.extract.xml import Element, holds

_FORMULA = "{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath"
_CONTENT = (INSERTED, _FORMULA, W + "ddList", W + "footnoteReference", W + "endnoteReference", *PICTURES)


def propagate_deletions(body: Element, notes: Sequence[Element]) -> None:
    for root in notes:
        _delete_references(body, root)
    for root in (body, *notes):
        _delete_fields(root)
        for row in [row for row in root.iter(ROW) if _is_emptied(row)]:
            revisions.track_row(row, DELETED)
        for paragraph in [paragraph for paragraph in root.iter(PARAGRAPH) if next_block(paragraph) is None]:
            _delete_last_paragraph(paragraph)
        _free_changed_controls(root)
        _remove_stale_boxes(root)


def _is_emptied(*elements: Element) -> bool:
    if not any(holds(element, W + "delText") for element in elements):
        return False
    kept = (content for element in elements for content in element.iter(TEXT, *_CONTENT))
    return not any(content.tag != TEXT or (content.text or "").strip() for content in kept)


def _delete_references(body: Element, notes: Element) -> None:
    emptied = {note.get(W + "id") for note in notes if _is_emptied(note)}
    for reference in list(body.iter(notes.tag.removesuffix("s") + "Reference")):
        run = reference.getparent()
        if reference.get(W + "id") in emptied and not holds(run, TEXT):
            revisions.delete_run(run)


def _delete_fields(root: Element) -> None:
    """Delete the code of each field that has lost its text, or the next update would write the text again."""
    runs: list[Element] = []
    depth = 0
    for run in list(root.iter(RUN)):
        steps = [sign.get(W + "fldCharType") for sign in run.iterchildren(W + "fldChar")]
        depth += steps.count("begin")
        if depth:
            runs.append(run)
            depth = max(depth - steps.count("end"), 0)
        if runs and not depth:
            if _is_emptied(*runs):
                for kept in [run for run in runs if run.getparent().tag != DELETED and not holds(run, TEXT)]:
                    revisions.delete_run(kept)
            runs = []


def _delete_last_paragraph(last: Element) -> None:
    """Remove an emptied last paragraph by deleting the mark before it, since its own mark cannot be deleted."""
    if not _is_emptied(last):
        return
    following = last
    for paragraph in last.itersiblings(PARAGRAPH, preceding=True):
        if next_block(paragraph) is not following or holds(paragraph, *PICTURES, W + "sectPr"):
            return
        if not revisions.is_mark_tracked(paragraph, DELETED):
            if not revisions.is_mark_tracked(paragraph, INSERTED):
                revisions.track_mark(paragraph, DELETED)
            return
        if not _is_emptied(paragraph) and holds(paragraph, TEXT):
            return
        following = paragraph


def _free_changed_controls(root: Element) -> None:
    """Unwrap changed content controls around paragraphs, where LibreOffice drops changes, and unbind the others."""
    for control in [control for control in root.iter(W + "sdt") if holds(control, INSERTED, DELETED)]:
        if holds(control, PARAGRAPH):
            for content in control.findall(f"{W}sdtContent/*"):
                control.addprevious(content)
            remove(control)
        else:  # Word refills a bound control on opening
            for properties in control.findall(W + "sdtPr"):
                etree.strip_elements(properties, "{*}dataBinding", W + "showingPlcHdr", W + "text")


def _remove_stale_boxes(root: Element) -> None:
    """Remove the second copy of each changed text box, which is stored for old versions of Word."""
    for fallback in list(root.iter(FALLBACK)):
        if holds(fallback.getparent(), INSERTED, DELETED):
            remove(fallback)
