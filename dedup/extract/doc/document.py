"""A whole DOC file: its body, text boxes and notes as text, and all else as extras."""

import re
import struct
from collections import Counter, defaultdict

from msgspec import Struct

from dedup.extract import office_art
from dedup.extract.doc import objects
from dedup.extract.doc import properties as codes
from dedup.extract.doc.file import DocFile, DocTable, number, ranges
from dedup.extract.doc.numbering import DocNumbering, spelled_as
from dedup.extract.doc.paragraphs import DocParagraph, DocText
from dedup.extract.doc.properties import Properties
from dedup.extract.extras import Extras
from dedup.extract.field_codes import add_field_codes, is_form_field, symbol_of
from dedup.extract.fonts import HEIGHT_BY_NUMBER, Font, height_of_shift
from dedup.extract.paragraphs import join_surrogates, tidy
from dedup.extract.places import TableRow
from dedup.extract.story import SHOWN_THING, Story, add_set_apart
from dedup.extract.symbol_fonts import is_symbol_font
from dedup.text.marks import raised

_PIECE = re.compile("[^\0-\x08\x0b-\x1f]+|.", re.DOTALL)  # text, or one control character
_OBJECT, _NOTE_MARK, _CELL_END, _SHAPE, _FIELD, _RESULT, _FIELD_END = "\x01\x02\x07\x08\x13\x14\x15"
_CHARACTERS = {**dict.fromkeys("\r\x0b\x0c\x0e", "\n"), "\x1e": "-", _SHAPE: SHOWN_THING}
_BREAKS = ("\x0c", "\x0e")  # of a page and of a column
_BLACK = (0, 0xFF000000)
_NO_COLOUR = (*_BLACK, 0xFFFFFF)
_CELL_BYTES, _MERGED = 20, 0x63  # a `TC80`, and its bits for merging across and down


class _OpenField(Struct):
    start: int
    code: str = ""
    in_result: bool = False


def read_document(file: DocFile) -> tuple[str, Extras]:
    reader = _StoryReader(file)
    extras = reader.extras
    text = tidy("\n".join(map(reader.text_of, ("body", "boxes", "footnotes", "endnotes"))))
    extras.add_headers_footers(tidy(reader.text_of(story)) for story in ("headers", "boxes in headers"))
    extras.comments = len(set(file.stories["comments"])) > 1
    extras.add("remarks", ["".join(tidy(reader.text_of("comments")).split())])
    extras.add_links(add_field_codes(reader.field_codes, extras), text)
    add_set_apart(reader.set_apart, extras)
    objects.add_drawings(file, extras)
    return text, extras


class _StoryReader:
    def __init__(self, file: DocFile) -> None:
        self.extras = Extras()
        self.field_codes: list[str] = []
        self.set_apart: defaultdict[str, list[str]] = defaultdict(list)  # text by its colour, or as hidden or changed
        self._file, self._text, fonts = file, DocText(file), codes.fonts_in(file)
        self._symbol_fonts = {index: name for index, name in fonts.items() if is_symbol_font(name)}
        self._numbering = DocNumbering(file, self._symbol_fonts)
        self._footnote_places = {first for first, _, _ in ranges(file.table(DocTable.FOOTNOTE_MARKS), 2)}
        self._story, self._fields, self._marks = Story(), list[_OpenField](), Counter[str]()

    def text_of(self, story: str) -> str:
        self._story, self._fields, self._marks = Story(story), [], Counter()
        for paragraph in self._text.paragraphs(story):
            self._read_paragraph(paragraph)
        # In a field that never ends, what looked like its code may be ordinary text.
        return self._story.finish(self.extras) + join_surrogates("".join(field.code for field in self._fields))

    def _read_paragraph(self, paragraph: DocParagraph) -> None:
        story, (runs, properties) = self._story, paragraph
        last, label = runs[-1].properties, ""
        if properties.get(codes.LIST) and not (last.get(codes.DELETED) or last.get(codes.HIDDEN)):
            label = self._numbering.label(properties[codes.LIST], properties.get(codes.LEVEL, 0))
        for position, text, look in runs:
            if codes.SHIFT in properties and look.get(codes.SHIFT) == properties[codes.SHIFT]:
                look = look | {codes.SHIFT: 0}  # a whole line is not raised
            for piece in _PIECE.finditer(text):
                if label and piece[0] not in _BREAKS:  # after a page break that begins the paragraph
                    story.pieces.append(f"{label} ")
                    label = ""
                self._read_piece(piece[0], look, position + piece.start())
        nested = not runs[-1].text.endswith(_CELL_END)
        if properties.get(codes.NESTED_ROW_END if nested else codes.ROW_END):
            story.end_row(nested, set(), table_row(properties.get(codes.TABLE_DEFINITION, 0)))
            if colours := _cell_colours(properties.get(codes.CELL_COLOURS, 0)):
                self.extras.add("formatting", [f"{story.last_letters()} {colours}"])
        elif not nested or properties.get(codes.NESTED_CELL_END):
            story.end_cell(nested)
        elif not properties.get(codes.IN_TABLE):
            story.start_paragraph_outside_tables()

    def _read_piece(self, piece: str, look: Properties, position: int) -> None:
        gone = "deleted" if look.get(codes.DELETED) else "hidden" if look.get(codes.HIDDEN) else ""
        self.extras.tracked_changes |= bool(look.get(codes.DELETED) or look.get(codes.INSERTED))
        if piece in (_FIELD, _RESULT, _FIELD_END):
            self._step_through_field(piece, gone)
        elif piece == _OBJECT:
            self._read_object(look, gone)
        elif in_code := [field for field in self._fields if not field.in_result]:
            in_code[-1].code += piece if gone != "deleted" else ""
        elif gone:
            self.set_apart[gone].append(piece)
        elif piece == _NOTE_MARK:
            self._story.pieces.append(self._note_mark(position))
        elif piece[0] < " " and piece[0] not in "\t\n":
            self._story.pieces.append(_CHARACTERS.get(piece, ""))
        else:
            self._add_text(piece, look)

    def _step_through_field(self, mark: str, gone: str) -> None:
        if mark == _FIELD:
            self._fields.append(_OpenField(len(self._story.pieces)))
        elif self._fields and mark == _RESULT:
            self._fields[-1].in_result = True
        elif self._fields:
            field = self._fields.pop()
            if (symbol := symbol_of(field.code)) is None:
                self.field_codes.append(field.code)
                self._story.end_field(field.code, field.start)
            elif not (gone or field.in_result):
                self._story.pieces.append(symbol)

    def _read_object(self, look: Properties, gone: str) -> None:
        if gone == "deleted" or codes.DATA_PLACE not in look or look.get(codes.IS_OBJECT):
            return
        entry = objects.data_at(self._file, look[codes.DATA_PLACE])
        if look.get(codes.IS_DATA):
            if self._fields and is_form_field(self._fields[-1].code):
                self._story.pieces.append(objects.form_field(entry))
        else:
            checksums = list(office_art.picture_checksums(entry))
            self.extras.add("pictures", checksums)
            self.extras.add("formatting", (f"{self._story.last_letters()} {checksum}" for checksum in checksums))
            self._story.pieces.append(SHOWN_THING)

    def _note_mark(self, position: int) -> str:
        kind = story = self._story.destination
        if story == "body":
            kind = "footnotes" if position in self._footnote_places else "endnotes"
        settings, is_endnote = self._file.table(DocTable.SETTINGS), kind == "endnotes"
        count = (number(settings, 52 if is_endnote else 2) >> 2 or 1) + self._marks[kind]
        self._marks[kind] += 1
        mark = raised(spelled_as(number(settings, 494 if is_endnote else 492), count))
        return mark if story == "body" else f"{mark} "

    def _add_text(self, text: str, look: Properties) -> None:
        font = look.get(codes.FONT, -1)
        if codes.SYMBOL in look:
            character, font = divmod(look[codes.SYMBOL], 0x10000)
            text = chr(character) * len(text)
        for code in (codes.COLOUR, codes.HIGHLIGHT):
            if look.get(code, 0) not in _BLACK:
                self.set_apart[f"{code} {look[code]}"].append(text)
        if codes.COLOUR not in look and look.get(codes.OLD_COLOUR, 0) > 1:  # 1 is black
            self.set_apart[str(look[codes.OLD_COLOUR])].append(text)
        if look.get(codes.INSERTED):
            self.set_apart["revised"].append(text)
        symbols = self._symbol_fonts.get(font, "")
        text = text.upper() if look.get(codes.CAPITALS) and not symbols else text
        shift = (look.get(codes.SHIFT, 0) ^ 0x8000) - 0x8000  # it has a sign
        height = HEIGHT_BY_NUMBER.get(look.get(codes.HEIGHT, 0)) or height_of_shift(shift)
        self._story.add(text, Font(symbols, bool(look.get(codes.STRUCK) or look.get(codes.STRUCK_TWICE)), height))


def table_row(definition: int) -> TableRow:
    """Read a row's definition: the number of its cells, their edges, and a record for each."""
    count = definition & 0xFF
    data = definition.to_bytes(max(definition.bit_length() // 8 + 1, 3 + 2 * count), "little")
    merged = [at for at in range(count) if number(data, 3 + 2 * count + at * _CELL_BYTES) & _MERGED]
    return TableRow(list(struct.unpack_from(f"<{count + 1}h", data, 1)), merged)


def _cell_colours(shadings: int) -> list[tuple[int, int]]:
    """Return the coloured cells of a row. Each has ten bytes, of which the second four are its background."""
    colours = (shadings >> (at + 32) & 0xFFFFFFFF for at in range(0, shadings.bit_length(), 80))
    return [(cell, colour) for cell, colour in enumerate(colours) if colour not in _NO_COLOUR]
