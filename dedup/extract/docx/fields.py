"""Fields: their results are text, and their codes are links, formulas or neither."""

from collections.abc import Iterator

from dedup.extract.docx.elements import OFF, VALUE, W, number_of, show_as
from dedup.extract.extras import Extras
from dedup.extract.field_codes import add_field_codes
from dedup.extract.xml import Element, holds
from dedup.text.marks import box


def show_fields(root: Element, extras: Extras) -> list[str]:
    """Show check boxes and lists as they are set, add the codes to the extras, and return the links' targets."""
    if not holds(root, W + "fldChar", W + "fldSimple", W + "checkBox", W + "ddList"):
        return []
    links = add_field_codes(_codes(root), extras)
    _drop_nested_field_results(root)
    for control in list(root.iter(W + "checkBox", W + "ddList")):
        shown = f" {_ticked(control)} " if control.tag == W + "checkBox" else _chosen(control)
        show_as(next(control.iterancestors(W + "fldChar"), control), shown)
    return links


def _codes(root: Element) -> Iterator[str]:
    unfinished: list[str] = []
    for element in root.iter(W + "fldChar", W + "instrText", W + "fldSimple"):
        step = element.get(W + "fldCharType")
        if element.tag == W + "fldSimple":
            yield element.get(W + "instr", "")
        elif step == "begin":
            unfinished.append("")
        elif step == "end" and unfinished:
            yield unfinished.pop()
        elif unfinished:
            unfinished[-1] += element.text or ""
    yield from unfinished


def _ticked(control: Element) -> str:
    states = [*control.iterchildren(W + "checked"), *control.iterchildren(W + "default")]
    return box(bool(states) and states[0].get(VALUE) not in OFF)


def _chosen(control: Element) -> str:
    entries = [entry.get(VALUE, "") for entry in control.iterchildren(W + "listEntry")]
    at = number_of(control, "result")
    return "".join(entries[(number_of(control, "default") or 0) if at is None else at :][:1])


def _drop_nested_field_results(root: Element) -> None:
    """Blank the result of a field inside another's code, as in IF {MERGEFIELD}, since Word never shows it."""
    in_code: list[bool] = []
    unshown: list[Element] = []
    for element in root.iter(W + "fldChar", W + "t"):
        step = element.get(W + "fldCharType")
        if step == "begin":
            in_code.append(True)
        elif step == "separate" and in_code:
            in_code[-1] = False
        elif step == "end" and in_code:
            in_code.pop()
        elif len(in_code) > 1 and in_code[-2]:
            unshown.append(element)
    if not in_code:  # else a field never ends, and what follows it may be ordinary text
        for element in unshown:
            element.text = None
