"""The styles and the strings that the cells of an XLSX file refer to by number."""

import colorsys
import re
from collections.abc import Callable
from functools import cache

from dedup.extract import xml
from dedup.extract.fonts import HEIGHT_BY_NAME, PLAIN, Font, font_of
from dedup.extract.spreadsheet.fills import channels_of, shade
from dedup.extract.spreadsheet.grid import CellStyle
from dedup.extract.spreadsheet.number_format import BUILT_IN, number_format

ON = ("1", "true")
Runs = list[tuple[str, Font | None]]  # a text in several fonts; None is the font of its cell

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_PALETTE = (
    "000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF "
    "800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF "
    "000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99 "
    "3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333"
)
_SLOTS = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_THEME_SLOTS = {str(number): slot for number, slot in enumerate(_SLOTS)}


def cell_styles(root: xml.Element, theme: Callable[[], xml.Element], from_1904: bool) -> dict[str | None, CellStyle]:
    """Return the styles by the value of a cell's attribute `s`."""
    codes = {str(number): code for number, code in BUILT_IN.items()}
    codes |= {code.get("numFmtId"): code.get("formatCode", "") for code in root.iterfind("{*}numFmts/{*}numFmt")}
    fonts = {str(at): _font(font) for at, font in enumerate(root.iterfind("{*}fonts//{*}font"))}
    palette = [colour.get("rgb", "")[-6:] for colour in root.iter("{*}rgbColor")] or _PALETTE.split()
    theme = cache(theme)  # most files never need it
    fills = {str(at): _fill(fill, palette, theme) for at, fill in enumerate(root.iterfind("{*}fills/{*}fill"))}
    styles: dict[str | None, CellStyle] = {
        str(at): CellStyle(
            number_format(codes.get(style.get("numFmtId"), ""), from_1904),
            fonts.get(style.get("fontId"), PLAIN),
            fills.get(style.get("fillId"), ""),
        )
        for at, style in enumerate(root.iterfind("{*}cellXfs//{*}xf"))
    }
    return styles | {None: styles.get("0", CellStyle())}


def string_of(item: xml.Element) -> str | Runs:
    """Read a shared or inline string, without its phonetic guide."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return unescaped(item[0].text or "")
    runs: Runs = []
    for child in item.iterchildren("{*}t", "{*}r"):
        look = child.find("{*}rPr")
        runs.append((unescaped(child.findtext("{*}t", child.text or "")), None if look is None else _font(look)))
    return runs


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _font(element: xml.Element) -> Font:
    values = {child.tag.rpartition("}")[2]: child.get("val", "1") for child in element.iterchildren("{*}*")}
    name = values.get("name") or values.get("rFont", "")
    return font_of(name, values.get("strike") in ON, HEIGHT_BY_NAME.get(values.get("vertAlign", ""), ""))


def _fill(element: xml.Element, palette: list[str], theme: Callable[[], xml.Element]) -> str:
    pattern = element.find("{*}patternFill")
    colour = next(element.iter("{*}fgColor", "{*}color"), None)
    if colour is None or (pattern is not None and pattern.get("patternType", "none") == "none"):
        return ""
    if slot := _THEME_SLOTS.get(colour.get("theme")):
        name = "".join(entry.get("lastClr") or entry.get("val", "") for entry in theme().iterfind(f"*/*/{{*}}{slot}/*"))
    elif (index := colour.get("indexed", "")).isdecimal():
        name = "".join(palette[int(index) : int(index) + 1])
    else:
        name = colour.get("rgb", "")
    if len(channels := channels_of(name)) != 3:
        return ""
    hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in channels))
    tint = float(colour.get("tint", 0))
    light += tint * (light if tint < 0 else 1 - light)
    return shade([round(channel * 255) for channel in colorsys.hls_to_rgb(hue, light, saturation)])
