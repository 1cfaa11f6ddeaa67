"""What a form is filled in with: its controls, its fields, and those that came from Word."""

from dedup.extract.extras import Extras
from dedup.extract.opendocument.names import DRAW, FORM, TEXT
from dedup.extract.places import add_field_values
from dedup.extract.xml import Element
from dedup.text.marks import box

_FIELDS = (TEXT + "drop-down", TEXT + "text-input", "{*}content-control")


def show_controls(body: Element, extras: Extras) -> None:
    """Put what the controls show in their places, and add all values to the extras."""
    controls = {it.get(FORM + "id"): it for it in body.iter(FORM + "*")}
    values = ["".join(field.itertext()) for field in body.iter(*_FIELDS)]
    for shape in list(body.iter(DRAW + "control")):
        if (control := controls.get(shape.get(DRAW + "control"))) is not None:
            shape.tag = TEXT + ("span" if shape.getparent().tag in (TEXT + "p", TEXT + "h", TEXT + "span") else "p")
            shape.text = f" {_control_text(control)} "
            values.append(shape.text)
    for mark in body.iter("{*}fieldmark", "{*}fieldmark-start"):
        kind = _attributes(mark).get("type", "")
        if kind.endswith(("FORMCHECKBOX", "FORMDROPDOWN")):
            mark.text = _word_control_text(mark, kind)
            values.append(mark.text)
        elif kind.endswith("FORMTEXT"):
            values.append(_typed_after(mark))
    add_field_values(values, extras)


def _control_text(control: Element) -> str:
    if control.tag in (FORM + "checkbox", FORM + "radio"):
        is_on = control.get(FORM + "current-state") == "checked" or control.get(FORM + "current-selected") == "true"
        return f"{box(is_on)} {control.get(FORM + 'label', '')}"
    chosen = (option.get(FORM + "label", "") for option in control if option.get(FORM + "current-selected") == "true")
    return " ".join([control.get(FORM + "current-value") or control.get(FORM + "label", ""), *chosen])


def _word_control_text(mark: Element, kind: str) -> str:
    settings = [(it.get("name"), it.get("value", "")) for it in map(_attributes, mark.iterchildren("{*}param"))]
    if kind.endswith("FORMCHECKBOX"):
        return f" {box(('Checkbox_Checked', 'true') in settings)} "
    entries = (value for name, value in settings if name == "Dropdown_ListEntry")
    chosen = dict(settings).get("Dropdown_Selected", "0")
    return next((entry for at, entry in enumerate(entries) if str(at) == chosen), "")


def _typed_after(start: Element) -> str:
    """Return the text up to the field's end, or to the end of its paragraph."""
    pieces = [start.tail or ""]
    for sibling in start.itersiblings("{*}*"):
        if sibling.tag.endswith("}fieldmark-end"):
            break
        pieces += [*sibling.itertext(), sibling.tail or ""]
    return "".join(pieces)


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}
