"""What an RTF file's destinations mean: which are text, which are extras, and where notes get their numbers."""

from collections import defaultdict
from zlib import crc32

from dedup.extract.counters import spelled
from dedup.extract.extras import Extras
from dedup.extract.field_codes import add_field_codes, symbol_of
from dedup.extract.paragraphs import one_line, tidy
from dedup.extract.rtf import words
from dedup.extract.story import SHOWN_THING, Story, add_set_apart
from dedup.extract.symbol_fonts import shown_in
from dedup.text.marks import box, is_tick, raised

_NOT_HEXADECIMAL = bytes(set(range(256)) - set(b"0123456789abcdefABCDEF"))
_CHECK_BOX, _DROP_DOWN, _NOT_SET = 1, 2, 25
_PLAIN_SHAPES = ("1", "75", "202")  # a rectangle, a picture's frame and a text box
_WORDS_OF_SHAPES = ("gtextUNICODE", "pibName")  # a watermark's text, and a linked picture


class RtfDocument:
    def __init__(self) -> None:
        self.body = Story()
        self.extras = Extras()
        self.properties: dict[str, str] = {}
        self.settings: dict[str, int] = {}  # the last number after each word that sets up notes or form fields
        self.note_styles = {"ftn": "1", "aftn": "1"}
        self.set_apart: defaultdict[str, list[str]] = defaultdict(list)  # text by its colour, or as hidden or changed
        self.colour_table: list[str] = []
        self.open_fields: list[tuple[int, str, Story, int]] = []  # each one's depth and code, and where it starts
        self._boxes: list[str] = []
        self._notes: dict[str, list[str]] = {"ftn": [], "aftn": []}
        self._counts = {"ftn": 0, "aftn": 0}
        self._reference: tuple[Story, int] | None = None
        self._codes: list[str] = []
        self._choices: list[str] = []
        self._shape_property = ""

    def begin(self, destination: str, depth: int) -> Story:
        story = Story(destination, depth)
        story.settings["boxes"] = len(self._boxes)
        return story

    def add_look(self, look: str) -> None:
        """Add a colour, a place or a picture, with the last letters of the body before it."""
        self.extras.add("formatting", [self.body.last_letters() + look])

    def add_note_mark(self, story: Story) -> None:
        """Keep a place for a note's number, which is known only when the note has said what kind it is."""
        if story.destination == "footnote":
            story.settings.setdefault("mark", len(story.pieces))
        else:
            self._reference = story, len(story.pieces)
        story.pieces.append("")

    def end(self, story: Story, outer: Story) -> None:
        """Take a destination whose group has closed."""
        name = story.destination
        text = story.finish(self.extras) if name in words.STORIES else story.text()
        if name in words.BINARY:
            self.extras.add("pictures" if name == "pict" else "attachments", [checksum := _checksum(story)])
            self.add_look(str(checksum))
            outer.pieces.append(SHOWN_THING)
        elif name in words.LIST_LABELS:
            outer.pieces.append(_label(text))
            # LibreOffice names no font for a bullet, so it is not certain enough for the text that this is a tick.
            if (sign := text.strip()) >= "\uf000" and is_tick(shown_in("Wingdings", sign)):
                self.add_look(sign)
        elif name in words.EQUATION_PARTS:
            outer.pieces.append(words.EQUATION_PARTS[name].format(text) if text.strip() else "")
        elif name in words.TEXT_BOXES:
            self._boxes.append(text)
        elif name in words.HEADERS_FOOTERS:
            first_box = story.settings["boxes"]  # a header's text boxes are no part of the body
            self.extras.add_headers_footers(map(tidy, [text, *self._boxes[first_box:]]))
            del self._boxes[first_box:]
        elif name == "colortbl":
            self.colour_table = "".join(text.split()).split(";")
        elif name == "footnote":
            self._end_note(story)
        elif name == "fldinst":
            self.open_fields.append((story.depth - 1, text.replace("\\\\", "\\"), outer, len(outer.pieces)))
            outer.pieces.append(self._end_field(text))
        else:
            self._end_unshown(name, one_line(text))

    def end_result(self) -> None:
        """Take the innermost field, whose group has closed."""
        _, code, story, start = self.open_fields.pop()
        story.end_field(code, start)

    def finish(self) -> str:
        """Complete the extras, and return the text."""
        text = tidy("\n".join([self.body.finish(self.extras), *self._boxes, *self._notes["ftn"], *self._notes["aftn"]]))
        self.extras.add_links(add_field_codes(self._codes, self.extras), text)
        add_set_apart(self.set_apart, self.extras)
        return text

    def _end_note(self, note: Story) -> None:
        kind = "aftn" if "ftnalt" in note.settings else "ftn"
        if self._reference or "mark" in note.settings:
            number = self.settings.get(kind + "start", 1) + self._counts[kind]
            self._counts[kind] += 1
            mark = raised(spelled(number, self.note_styles[kind]))
            if self._reference:
                self._reference[0].pieces[self._reference[1]] = mark
            if "mark" in note.settings:
                note.pieces[note.settings["mark"]] = mark + " "
        self._reference = None
        self._notes[kind].append(note.text())

    def _end_field(self, code: str) -> str:
        """Return what a field shows that has no result to show it."""
        choices, self._choices = self._choices, []
        kind, state, default = (self.settings.pop(word, None) for word in ("fftype", "ffres", "ffdefres"))
        chosen = (default or 0) if state in (None, _NOT_SET) else state or 0
        if (symbol := symbol_of(code)) is not None:
            return symbol
        self._codes.append(code.replace("\\\\", "\\").replace(SHOWN_THING, ""))
        if kind == _CHECK_BOX or code.strip() == "FORMCHECKBOX":
            return f" {box(bool(chosen))} "
        return "".join(choices[chosen : chosen + 1]) if kind == _DROP_DOWN else ""

    def _end_unshown(self, name: str, text: str) -> None:
        if name in ("title", "author"):
            self.properties[name] = text or self.properties.get(name, "")
        elif name == "annotation":
            self.extras.comments = True
            self.extras.add("remarks", ["".join(text.split())])
        elif name == "ffl":
            self._choices.append(text)
        elif name == "sn":
            self._shape_property = text
        elif name == "sv":
            is_shape = self._shape_property == "shapeType" and text not in _PLAIN_SHAPES
            if text and (is_shape or self._shape_property in _WORDS_OF_SHAPES):
                self.extras.add("other", [text])
            elif self._shape_property in ("fillColor", "lineColor", "rotation", "fFlipH", "fFlipV"):
                self.add_look(self._shape_property + text)
        elif name not in words.DESTINATIONS:
            self.extras.add("other", [f"{name} {text}"])


def _label(text: str) -> str:
    """Return a list item's number or tick. A bullet is layout, even where it is the letter o."""
    label = one_line(text)
    return f"{label} " if is_tick(label) or (label != "o" and any(map(str.isalnum, label))) else ""


def _checksum(story: Story) -> int:
    if story.binary:
        return crc32(story.binary)
    digits = story.data.translate(None, _NOT_HEXADECIMAL)
    return crc32(bytes.fromhex(digits[: len(digits) // 2 * 2].decode()))
