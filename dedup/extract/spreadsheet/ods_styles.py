"""The styles of an ODS file, as far as they change what a cell says."""

from dedup.extract import xml
from dedup.extract.fonts import PLAIN, Font, font_of, height_of_position
from dedup.extract.opendocument.names import STYLE
from dedup.extract.spreadsheet.fills import channels_of, shade


class OdsStyles:
    def __init__(self) -> None:
        self._properties: dict[str | None, dict[str, str]] = {}
        self._fonts: dict[tuple[str | None, Font], Font] = {}

    def add(self, root: xml.Element) -> None:
        for style in root.iter(STYLE + "style"):  # a parent comes before its children
            inherited = self._properties.get(style.get(STYLE + "parent-style-name", ""), {})
            settings = style.iterchildren("{*}text-properties", "{*}table-cell-properties", "{*}table-properties")
            values = {key.rpartition("}")[2]: value for group in (style, *settings) for key, value in group.items()}
            if line := values.get("text-line-through-type"):  # LibreOffice may write only this one of the two
                values.setdefault("text-line-through-style", line)
            self._properties[style.get(STYLE + "name", "")] = inherited | values

    def font(self, name: str | None, around: Font = PLAIN) -> Font:
        """Return the font of a cell, or of a span in a cell whose font is `around`."""
        if (name, around) not in self._fonts:
            values = self._properties.get(name, {})
            line = values.get("text-line-through-style")
            height = values.get("text-position")
            self._fonts[name, around] = font_of(
                values.get("font-name", around.symbols).rstrip("1"),  # LibreOffice numbers a font that it lists twice
                around.struck if line is None else line != "none",
                around.height if height is None else height_of_position(height),
            )
        return self._fonts[name, around]

    def fill(self, name: str | None) -> str:
        colour = self._properties.get(name, {}).get("background-color")
        return shade(channels_of(colour)) if colour else ""

    def hides_table(self, name: str | None) -> bool:
        return self._properties.get(name, {}).get("display") == "false"

    def master_page(self, name: str | None) -> str:
        return self._properties.get(name, {}).get("master-page-name", "Default")
