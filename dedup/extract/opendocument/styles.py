"""What a document's styles do to its text: they strike it out, raise it, hide it, colour it or set it in symbols."""

from collections import defaultdict
from collections.abc import Iterable

from dedup.extract.extras import Extras
from dedup.extract.fonts import font_of, height_of_position
from dedup.extract.opendocument.names import DRAW, FO, LINK, SHOW, STYLE, TABLE, TEXT
from dedup.extract.places import Stretches, last_letters, letters_of, link_to
from dedup.extract.xml import Element

Properties = dict[str, str]

_STRUCK, _RAISED, _FONT = STYLE + "text-line-through-style", STYLE + "text-position", STYLE + "font-name"
_FILLED = (TABLE + "table-cell", DRAW + "custom-shape", DRAW + "rect", DRAW + "ellipse")
_NO_FILL = ("transparent", "#000000", "#ffffff")
_USUAL_COLOURS = {FO + "color": ("#000000",), FO + "background-color": _NO_FILL, DRAW + "fill-color": _NO_FILL}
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
    effects = _Effects(styles, extras)
    for paragraph in root.iter(TEXT + "p", TEXT + "h"):
        effects.show(paragraph, styles.of(paragraph))
    coloured = effects.coloured
    for at, holder in enumerate(root.iter(*_FILLED)):
        if colour := _colour(styles.of(holder)):
            coloured[colour].append(f"({at})")
    extras.add("formatting", (colour + letters_of("".join(texts)) for colour, texts in coloured.items()))
    extras.add("formatting", effects.stretches)


class _Effects:
    """Spells the effects in the text of each paragraph, and collects those that have no spelling."""

    def __init__(self, styles: OdfStyles, extras: Extras) -> None:
        self.coloured: defaultdict[str, list[str]] = defaultdict(list)
        self.stretches = Stretches()
        self._styles, self._extras, self._pieces = styles, extras, list[str]()

    def show(self, element: Element, look: Properties, link: str = "") -> None:
        link = link_to(element.get(LINK, "")) if element.tag == TEXT + "a" else link
        element.text = element.text and self._shown(element.text, look, link)
        for child in element:
            if (len(child) or child.text) and str(child.tag).startswith(TEXT) and child.tag != TEXT + "note":
                self.show(child, look | self._styles.of(child), link)
            child.tail = child.tail and self._shown(child.tail, look, link)

    def _shown(self, text: str, look: Properties, link: str) -> str:
        if look.get(TEXT + "display") == "none":
            self._extras.add("other", text.split())
            return ""
        if colour := _colour(look):
            self.coloured[colour].append(text)
        name = look.get(_FONT, "").removesuffix("1")  # a font's second declaration gets a 1
        font = font_of(name, look.get(_STRUCK, "none") != "none", height_of_position(look.get(_RAISED, "")))
        text = font.show(text)
        for stretch in filter(None, (font.height, link)):
            self.stretches.add(stretch, last_letters(self._pieces), text)
        self._pieces.append(text)
        return text


def _colour(look: Properties) -> str:
    return "".join(
        colour for key, usual in _USUAL_COLOURS.items() if (colour := look.get(key, "").lower()) not in usual
    )
