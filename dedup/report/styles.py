"""The workbook's look: each cell format is made once."""

from typing import Any

from dedup.model.findings import ChangeKind
from dedup.model.relations import Relation
from dedup.report.table import Style

NAVY = "#1F3A5F"
GREY = "#667085"
RULE = "#98A2B3"
INPUT_FILL = "#FFFBEA"
TITLE = {"bold": True, "font_size": 20, "font_color": NAVY}
WARNING = {"bg_color": "#FDE7E4", "font_color": "#912018"}
SETTLED = {"bg_color": "#E3F4E8", "font_color": "#1B5E34"}

# A colour always comes with its word, so nothing depends on colour alone.
_FILL_AND_INK = {
    "red": ("#FBD5D0", "#912018"),
    "orange": ("#FDE2C2", "#8A4100"),
    "yellow": ("#FCF1B8", "#6B5600"),
    "green": ("#E3F4E8", "#1B5E34"),
    "blue": ("#D5E6FA", "#17497F"),
    "purple": ("#E7DDF7", "#53328F"),
    "grey": ("#E4E7EC", "#344054"),
}
COLOURS: dict[str, tuple[str, str]] = {
    **{relation: _FILL_AND_INK[relation.colour] for relation in Relation},
    ChangeKind.DRIFT: _FILL_AND_INK["red"],
    ChangeKind.NEW: _FILL_AND_INK["yellow"],
    ChangeKind.RESOLVED: _FILL_AND_INK["green"],
}
TYPED_IN = (Style.INPUT, Style.CHOICE)
BYTES_FORMAT = '[<1000000]0.0," kB";[<1000000000]0.0,," MB";#,##0.0,,," GB"'

_RULED = {"valign": "vcenter", "bottom": 1, "bottom_color": "#E4E7EC"}
_WRAPPED: dict[str, object] = {"text_wrap": True, "align": "left", "indent": 1}
_PROPERTIES: dict[Style, dict[str, object]] = {
    Style.TEXT: _WRAPPED,
    Style.LINK: {**_WRAPPED, "font_color": "#0B57B0"},
    Style.OPEN: {"font_color": "#0B57B0", "underline": 1, "align": "center"},
    Style.COUNT: {"num_format": "#,##0", "align": "right", "indent": 1},
    Style.NUMBER: {"num_format": "0", "align": "center"},
    Style.SCORE: {"num_format": "0.00%", "align": "center"},  # all four places, so that nothing rounds up to 100%
    Style.DATE: {"num_format": "yyyy-mm-dd", "align": "left", "font_color": GREY},
    Style.BYTES: {"num_format": BYTES_FORMAT, "align": "right", "indent": 1},
    Style.BAND: {"align": "center"},
    Style.INPUT: {**_WRAPPED, "num_format": "@"},  # a note such as "1/2" or "- see above" stays as typed
    Style.CHOICE: {**_WRAPPED, "num_format": "@", "bold": True},
    Style.STATUS: _WRAPPED,
    Style.HIDDEN: {},
}


class Formats:
    def __init__(self, book: Any) -> None:
        self.add = book.add_format
        self.cells = {style: self.add({**_RULED, **properties}) for style, properties in _PROPERTIES.items()}
        self.unruled = {style: self.add({"valign": "top", **properties}) for style, properties in _PROPERTIES.items()}
        self.bands = {
            word: self.add({**_RULED, "align": "center", "bg_color": fill, "font_color": ink})
            for word, (fill, ink) in COLOURS.items()
        }
        self.headings = {style: self.add(_heading(style)) for style in Style}


def _heading(style: Style) -> dict[str, object]:
    fill, ink = ("#F5C542", "#1D2939") if style in TYPED_IN else (NAVY, "white")
    place = {name: value for name, value in _PROPERTIES[style].items() if name in ("align", "indent")}
    return {**place, "bold": True, "text_wrap": True, "valign": "top", "bg_color": fill, "font_color": ink}
