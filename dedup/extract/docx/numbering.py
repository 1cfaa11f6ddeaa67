"""The numbers that Word works out as it shows a document: those of headings, clauses and notes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dedup.extract.counters import ListCounter, spelled
from dedup.extract.docx.elements import OFF, VALUE, W, new_text, number_of, show_as, value_of
from dedup.extract.docx.styles import WordStyle
from dedup.extract.symbol_fonts import shown_in
from dedup.extract.xml import Element
from dedup.text.marks import is_tick, raised

_LEVELS = 9
_PLACE = re.compile(r"%([1-9])")
_SPELLINGS = {
    "none": "", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01",
    "ordinal": "1st", "russianLower": "а", "russianUpper": "А", "ganada": "가", "ideographTraditional": "甲",
    "aiueoFullWidth": "ア", "irohaFullWidth": "イ", "aiueo": "ア", "iroha": "イ", "chicago": "*",
    "decimalEnclosedCircle": "①", "decimalEnclosedCircleChinese": "①", "chineseCounting": "一",
    "chineseCountingThousand": "一", "japaneseCounting": "一", "taiwaneseCounting": "一",
    "taiwaneseCountingThousand": "一",
}  # fmt: skip


class _Level(NamedTuple):
    pattern: str = ""  # such as "Article %1.%2"
    spelling: str = "1"
    start: int = 1
    style: str | None = None
    digits_only: bool = False  # legal numbering writes the levels above it in digits too


class _List(NamedTuple):
    definition: str  # lists with one definition count on from each other
    levels: list[_Level]
    restarts: dict[int, int]  # by level; each applies where the list first comes to that level


def number_paragraphs(root: Element, numbering: Element, styles: Mapping[str, WordStyle]) -> None:
    """Put each numbered paragraph's label before its text."""
    lists = dict(_lists(numbering))
    counters: defaultdict[str, ListCounter] = defaultdict(ListCounter)
    for properties in list(root.iter(W + "pPr")):
        own, name = properties.find(W + "numPr"), value_of(properties, "pStyle")
        if (own is None and name not in styles) or (paragraph := properties.getparent()).tag != W + "p":
            continue
        style, list_id, level = styles.get(name or "", WordStyle()), number_of(own, "numId"), number_of(own, "ilvl")
        if (found := lists.get(style.list_id if list_id is None else list_id)) is None:
            continue
        if level is None:
            level = next((at for at, it in enumerate(found.levels) if name and it.style == name), style.level or 0)
        if level < _LEVELS and not _only_ends_a_section(paragraph):
            counter = counters[found.definition]
            if level in found.restarts:
                counter.restart(level, found.restarts.pop(level))
            if label := _label(found.levels, counter.step(level, [it.start for it in found.levels])):
                properties.addnext(new_text(label))


def number_notes(root: Element, notes: Element, kind: str, settings: Element) -> None:
    """Number the marks of a kind of note, and keep only the notes that the text refers to, in its order."""
    options = [it for holder in (root, settings) for it in holder.iter(f"{W}{kind}Pr")]
    format = next(filter(None, (value_of(it, "numFmt") for it in options)), "" if kind == "footnote" else "lowerRoman")
    count = next(filter(None, (number_of(it, "numStart") for it in options)), 1)
    by_id, kept = {note.get(W + "id"): note for note in notes}, []
    for reference in list(root.iter(f"{W}{kind}Reference")):
        note, mark = by_id.pop(reference.get(W + "id"), None), ""
        if reference.get(W + "customMarkFollows", "0") in OFF:
            mark, count = raised(spelled(count, _SPELLINGS.get(format, "1"))), count + 1
        show_as(reference, mark)
        if note is not None:
            kept.append(note)
            for own_mark in list(note.iter(f"{W}{kind}Ref")):
                show_as(own_mark, mark + " ")
    notes[:] = kept


def _only_ends_a_section(paragraph: Element) -> bool:
    return len(paragraph) == 1 and paragraph[0].find(W + "sectPr") is not None


def _label(levels: list[_Level], counts: list[int]) -> str:
    own = levels[len(counts) - 1]

    def number(place: re.Match[str]) -> str:
        at = int(place[1]) - 1
        return spelled(counts[at], "1" if own.digits_only else levels[at].spelling) if at < len(counts) else ""

    return own.pattern and _PLACE.sub(number, own.pattern) + " "


def _lists(numbering: Element) -> Iterator[tuple[int | None, _List]]:
    definitions = {it.get(W + "abstractNumId"): it for it in numbering.iterchildren(W + "abstractNum")}
    by_style = {value_of(it, "styleLink"): name for name, it in definitions.items()}
    levels_of: dict[str, dict[str, _Level]] = {}
    for instance in numbering.iterchildren(W + "num"):
        name, list_id = value_of(instance, "abstractNumId") or "", instance.get(W + "numId", "")
        name = by_style.get(value_of(definitions.get(name), "numStyleLink") or "", name)
        if name not in definitions or not list_id.isdecimal() or not int(list_id):
            continue
        if name not in levels_of:
            levels_of[name] = _levels(definitions[name])
        levels = levels_of[name] | _levels(instance)
        restarts = {
            int(level): start
            for override in instance.iterchildren(W + "lvlOverride")
            if (start := number_of(override, "startOverride")) is not None
            and (level := override.get(W + "ilvl", "")).isdecimal()
        }
        in_order = [levels.get(str(at), _Level()) for at in range(_LEVELS)]
        in_order = [it._replace(start=restarts[at]) if at in restarts else it for at, it in enumerate(in_order)]
        yield int(list_id), _List(name, in_order, restarts)


def _levels(holder: Element) -> dict[str, _Level]:
    return {level.get(W + "ilvl"): _level(level) for level in holder.iter(W + "lvl")}


def _level(element: Element) -> _Level:
    values = {child.tag: child.get(VALUE) for child in element}
    pattern, format = values.get(W + "lvlText") or "", values.get(W + "numFmt") or ""
    if format == "bullet":  # layout, unless it is a tick or a box
        fonts = element.find(f"{W}rPr/{W}rFonts")
        sign = shown_in("" if fonts is None else fonts.get(W + "ascii", ""), pattern)
        pattern = sign if is_tick(sign) else ""
    start = values.get(W + "start") or ""
    digits_only = W + "isLgl" in values and values[W + "isLgl"] not in OFF
    spelling = "" if format == "bullet" else _SPELLINGS.get(format, "1")
    return _Level(pattern, spelling, int(start) if start.isdecimal() else 0, values.get(W + "pStyle"), digits_only)
