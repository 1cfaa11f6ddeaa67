"""A Word file's characters, in the order that our reader gives them, each traced to its element."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from dedup.actions.merge_draft.markup import (
    FALLBACK,
    PARAGRAPH,
    PARAGRAPH_PROPERTIES,
    RUN,
    RUN_PROPERTIES,
    TEXT,
    TEXT_BOX,
    W,
)
from dedup.extract.xml import Element

_FORMULA_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_SIGNS = {W + "br": "\n", W + "cr": "\n", W + "tab": " ", W + "ptab": " ", W + "sym": " ", W + "noBreakHyphen": "-"}
_SKIPPED = {PARAGRAPH_PROPERTIES, RUN_PROPERTIES, W + "sdtPr", W + "rt", FALLBACK}
_LINE_ENDS = str.maketrans("\n\r\u2028", "   ")  # inside a text element they are only white space


class Atom(NamedTuple):
    element: Element  # a text element, a sign such as a tab, or a paragraph for its mark
    text: str
    in_field: bool

    @property
    def is_in_run(self) -> bool:
        """Tell whether it can be edited as text, which paragraph marks, formulas and drop-down lists cannot."""
        return bool(self.element.getparent().tag == RUN)


class WordText:
    def __init__(self, body: Element, notes: Sequence[Element]) -> None:
        self.body = body
        self._fields: list[bool] = []  # for each open field, whether we are in its code rather than its result
        self.atoms = list(self._read(body, []))
        for root in notes:
            by_id = {note.get(W + "id"): note for note in root}
            cited = dict.fromkeys(it.get(W + "id") for it in body.iter(root.tag.removesuffix("s") + "Reference"))
            self.atoms += (atom for id in cited if id in by_id for atom in self._read(by_id[id], []))
        self.starts = [0, *accumulate(len(atom.text) for atom in self.atoms)]
        self.characters = "".join(atom.text for atom in self.atoms)

    def index_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def atom_at(self, position: int) -> Atom:
        return self.atoms[self.index_at(position)]

    @cached_property
    def typical_paragraph(self) -> Element:
        """Return the longest paragraph in the style that most of the body's text has. The body must have one."""
        by_style: defaultdict[str | None, list[tuple[int, Element]]] = defaultdict(list)
        for paragraph in self.body.iterfind(f"{W}body/{PARAGRAPH}"):
            style = paragraph.find(f"{PARAGRAPH_PROPERTIES}/{W}pStyle")
            length = sum(len(text.text or "") for text in paragraph.iter(TEXT))
            by_style[None if style is None else style.get(W + "val")].append((length, paragraph))
        usual = max(by_style.values(), key=lambda paragraphs: sum(length for length, _ in paragraphs))
        return max(usual, key=itemgetter(0))[1]

    def _read(self, parent: Element, boxes: list[Element]) -> Iterator[Atom]:
        """Yield the atoms under an element. Text boxes wait in `boxes`, and follow the paragraph that holds them."""
        for element in parent:
            if element.tag == PARAGRAPH:
                held: list[Element] = []
                yield from self._read(element, held)
                yield Atom(element, "\n", False)
                for box in held:
                    yield from self._read(box, [])
            elif element.tag == TEXT_BOX:
                boxes.append(element)
            elif text := _own_text(element):
                if not any(self._fields[:-1]):
                    yield Atom(element, text, bool(self._fields))
            elif element.tag not in _SKIPPED and not _is_hidden_run(element):
                self._follow_field(element.get(W + "fldCharType"))
                yield from self._read(element, boxes)

    def _follow_field(self, step: str | None) -> None:
        if step == "begin":
            self._fields.append(True)
        elif step == "separate" and self._fields:
            self._fields[-1] = False
        elif step == "end" and self._fields:
            self._fields.pop()


def _own_text(element: Element) -> str:
    if element.tag in (TEXT, _FORMULA_TEXT):
        return str(element.text or "").translate(_LINE_ENDS)
    if element.tag == W + "ddList":
        choices = [entry.get(W + "val", "") for entry in element.iter(W + "listEntry")]
        chosen = sum(int(result.get(W + "val", 0)) for result in element.iter(W + "result"))
        return "".join(choices[chosen : chosen + 1])
    return _SIGNS.get(element.tag, "")


def _is_hidden_run(element: Element) -> bool:
    hidden = element.find(f"{RUN_PROPERTIES}/{W}vanish") if element.tag == RUN else None
    return hidden is not None and hidden.get(W + "val") not in ("0", "false", "off")
