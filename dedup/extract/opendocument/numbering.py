"""The numbers that a word processor works out as it shows a document: those of headings and lists."""

from collections.abc import Iterable

from dedup.extract.counters import ListCounter, spelled
from dedup.extract.opendocument.names import STYLE, TEXT
from dedup.extract.opendocument.styles import OdfStyles
from dedup.extract.symbol_fonts import shown_in
from dedup.extract.xml import Element
from dedup.text.marks import is_tick

_LEVELS = 10
_LIST, _ITEM, _HEADING, _PARAGRAPH = (TEXT + name for name in ("list", "list-item", "h", "p"))
_LIST_STYLE = STYLE + "list-style-name"
_ID = "{http://www.w3.org/XML/1998/namespace}id"

Levels = list[Element | None]


def number_paragraphs(body: Element, roots: Iterable[Element], styles: OdfStyles) -> None:
    """Put each numbered paragraph's label before its text."""
    defined = [it for root in roots for it in root.iter(TEXT + "list-style", TEXT + "outline-style")]
    list_styles = {it.get(STYLE + "name"): _levels(it) for it in defined}
    outline = next((_levels(it) for it in defined if it.tag == TEXT + "outline-style"), [])
    outline_names = {None, *(it.get(STYLE + "name") for it in defined if it.tag == TEXT + "outline-style")}
    counters: dict[object, ListCounter] = {"outline": ListCounter()}  # also by a list's element, id and style
    for paragraph in body.iter(_HEADING, _PARAGRAPH):
        item = paragraph.getparent()
        if item.tag == _ITEM and paragraph.getprevious() is None:
            lists = _lists_around(item)
            name = lists[-1].get(TEXT + "style-name") or styles.of(paragraph).get(_LIST_STYLE)
            counter = counters["outline"] if name and name in outline_names else _counter(lists[-1], name, counters)
            levels = list_styles.get(item.get(TEXT + "style-override") or name, [])
            _label(paragraph, levels, len(lists) - 1, counter, item.get(TEXT + "start-value"))
        elif paragraph.tag == _HEADING and item.tag not in (_ITEM, TEXT + "list-header"):
            is_counted = paragraph.get(TEXT + "is-list-header") != "true"
            if is_counted and styles.of(paragraph).get(_LIST_STYLE) in outline_names:
                level = int(paragraph.get(TEXT + "outline-level", 1)) - 1
                _label(paragraph, outline, level, counters["outline"], paragraph.get(TEXT + "start-value"))


def _levels(style: Element) -> Levels:
    by_level = {it.get(TEXT + "level"): it for it in style.iterchildren("{*}*")}
    return [by_level.get(str(level + 1)) for level in range(_LEVELS)]


def _lists_around(item: Element) -> list[Element]:
    """Return the lists that an item is nested in, innermost first. A table, frame or note begins afresh."""
    lists = []
    while item.tag in (_ITEM, TEXT + "list-header"):
        lists.append(item.getparent())
        item = lists[-1].getparent()
    return lists


def _counter(outermost: Element, style: str | None, counters: dict[object, ListCounter]) -> ListCounter:
    if outermost not in counters:
        goes_on = outermost.get(TEXT + "continue-numbering") == "true"
        earlier = counters.get(("id", outermost.get(TEXT + "continue-list") or ""))
        counter = earlier or (goes_on and counters.get(("style", style))) or ListCounter()
        counters[outermost] = counters["id", outermost.get(_ID)] = counters["style", style] = counter
    return counters[outermost]


def _label(paragraph: Element, levels: Levels, level: int, counter: ListCounter, restart: str | None) -> None:
    if not 0 <= level < len(levels) or (own := levels[level]) is None:
        return
    if paragraph.getparent().tag == _ITEM and not (len(paragraph) or paragraph.text) and _is_on_a_slide(paragraph):
        return
    if restart:
        counter.restart(level, int(restart))
    counts = counter.step(level, [1 if it is None else int(it.get(TEXT + "start-value", 1)) for it in levels])
    if bullet := own.get(TEXT + "bullet-char"):
        font = next((name for it in own for key, name in it.items() if key.endswith(("font-name", "font-family"))), "")
        label = sign if is_tick(sign := shown_in(font, bullet)) else ""
    else:
        first = max(level + 1 - int(own.get(TEXT + "display-levels", 1)), 0)
        formats = ("" if it is None else it.get(STYLE + "num-format", "").partition(",")[0] for it in levels)
        numbers = [spelled(count, format) for count, format in zip(counts, formats, strict=False)][first:]
        label = own.get(STYLE + "num-prefix", "") + ".".join(filter(None, numbers)) + own.get(STYLE + "num-suffix", "")
    if label:
        paragraph.text = f"{label} {paragraph.text or ''}"


def _is_on_a_slide(paragraph: Element) -> bool:
    return next(paragraph.iterancestors("{*}page"), None) is not None
