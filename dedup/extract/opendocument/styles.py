"""What a document's styles do to its text: they strike it out, raise it, hide it, colour it or set it in symbols."""

from collections import defaultdict
from collections.abc import Iterable

from dedup.extract.extras import Extras
from dedup.extract.opendocument.names import DRAW, FO, SHOW, STYLE, TABLE, TEXT
from dedup.extract.symbol_fonts import is_symbol_font, shown_in
from dedup.extract.xml import Element
from dedup.text.marks import raised, struck

Properties = dict[str, str]

_STRUCK, _RAISED, _FONT = STYLE + "text-line-through-style", STYLE + "text-position", STYLE + "font-name"
_COLOURS = (FO + "color", FO + "background-color", DRAW + "fill-color")
_NO_COLOUR = ("transparent", "#000000", "#ffffff")
_STYLE_NAMES = (TEXT + "style-name", TABLE + "style-name", DRAW + "style-name", SHOW + "style-name")


class OdfStyles:
    def __init__(self, roots: Iterable[Element]) -> None:
        self._elements = {it.get(STYLE + "name"): it for root in roots for it in root.iter(STYLE + "style")}
        self._known: dict[str | None, Properties] = {}

    def of(self, element: Element) -> Properties:
        """Return the attributes of the element's style and of all its groups of properties, with inherited ones."""
        return self._named(next(filter(None, map(element.get, _STYLE_NAMES)), None))

    def _named(self, name: str | None) -> Properties:
        if name not in self._known:
            self._known[name] = {}  # in case a style inherits from itself
            if (style := self._elements.get(name)) is not None:
                own = {key: value for holder in (style, *style.iterchildren("{*}*")) for key, value in holder.items()}
                self._known[name] = self._named(style.get(STYLE + "parent-style-name")) | own
        return self._known[name]


def show_effects(root: Element, styles: OdfStyles, extras: Extras) -> None:
    coloured: defaultdict[str, list[str]] = defaultdict(list)
    for paragraph in root.iter(TEXT + "p", TEXT + "h"):
        _show(paragraph, styles.of(paragraph), styles, coloured, extras)
    for holder in root.iter(TABLE + "table-cell", DRAW + "custom-shape", DRAW + "rect", DRAW + "ellipse"):
        if colour := _colour(styles.of(holder)):
            coloured[colour].append(str(holder.getparent().index(holder)) + "".join(holder.itertext()))
    extras.add("formatting", (colour + "".join("".join(texts).split()) for colour, texts in coloured.items()))


def _show(
    element: Element, look: Properties, styles: OdfStyles, coloured: dict[str, list[str]], extras: Extras
) -> None:
    def shown(text: str) -> str:
        if look.get(TEXT + "display") == "none":
            extras.add("other", text.split())
            return ""
        if colour := _colour(look):
            coloured[colour].append(text)
        if is_symbol_font(font := look.get(_FONT, "").removesuffix("1")):  # a font's second declaration gets a 1
            text = shown_in(font, text)
        height = look.get(_RAISED, "0")
        text = raised(text) if height.startswith("super") or height[:1] in "123456789" else text
        return text if look.get(_STRUCK, "none") == "none" else struck(text)

    element.text = element.text and shown(element.text)
    for child in element:
        if (len(child) or child.text) and str(child.tag).startswith(TEXT) and child.tag != TEXT + "note":
            _show(child, look | styles.of(child), styles, coloured, extras)
        child.tail = child.tail and shown(child.tail)


def _colour(look: Properties) -> str:
    return "".join(colour for key in _COLOURS if (colour := look.get(key, "").lower()) not in _NO_COLOUR)
