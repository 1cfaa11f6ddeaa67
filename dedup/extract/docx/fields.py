"""Fields: their results are text, and their codes are links, formulas or neither."""

from collections.abc import Iterator

from msgspec import Struct

from dedup.extract.docx.elements import OFF, VALUE, Looks, W, new_text, number_of, text_of
from dedup.extract.extras import Extras
from dedup.extract.field_codes import add_field_codes, is_form_field, target_of
from dedup.extract.places import add_field_values, link_to
from dedup.extract.xml import Element, holds
from dedup.text.marks import box

_FORM_CONTROLS = tuple(
    "{*}" + it for it in ("text", "comboBox", "dropDownList", "date", "checkbox", "alias", "placeholder")
)


class _Field(Struct):
    code: str = ""
    pieces: list[Element] = []  # of the text that it shows


def show_fields(root: Element, looks: Looks, extras: Extras) -> list[str]:
    """Show check boxes and lists as they are set, add codes and values to the extras, and return the links' targets."""
    if not holds(root, W + "fldChar", W + "fldSimple", W + "checkBox", W + "ddList", W + "sdt"):
        return []
    _drop_nested_field_results(root)
    for control in list(root.iter(W + "checkBox", W + "ddList")):
        shown = new_text(f" {_ticked(control)} " if control.tag == W + "checkBox" else _chosen(control))
        next(control.iterancestors(W + "fldChar"), control).addnext(shown)
    fields = list(_fields(root))
    for field in fields:
        for piece in field.pieces if (target := target_of(field.code)) else ():
            looks[piece].append(link_to(target))
    values = ["".join(map(text_of, field.pieces)) for field in fields if is_form_field(field.code)]
    values += (text_of(it.getparent()) for it in root.iter(W + "sdtPr") if _is_to_fill_in(it))
    add_field_values(values, extras)
    return add_field_codes((field.code for field in fields), extras)


def _is_to_fill_in(properties: Element) -> bool:
    """Tell whether a content control is part of a form. Others only wrap a contents page, a citation or an edit."""
    return holds(properties, *_FORM_CONTROLS) and not holds(properties, W + "docPartObj", W + "citation")


def _fields(root: Element) -> Iterator[_Field]:
    unfinished: list[_Field] = []
    for element in root.iter(W + "fldChar", W + "instrText", W + "fldSimple", W + "t"):
        if element.tag == W + "t":
            if unfinished:
                unfinished[-1].pieces.append(element)
        elif element.tag == W + "fldSimple":
            yield _Field(element.get(W + "instr", ""), list(element.iter(W + "t")))
        elif (step := element.get(W + "fldCharType")) == "begin":
            unfinished.append(_Field())
        elif step == "end" and unfinished:
            yield unfinished.pop()
        elif unfinished:
            unfinished[-1].code += element.text or ""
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
