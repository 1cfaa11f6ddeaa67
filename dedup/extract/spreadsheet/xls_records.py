"""What the records of an XLS file hold beside its cells. Their numbers are those of Microsoft's [MS-XLS]."""

import struct
from collections.abc import Iterator
from zlib import crc32

from msgspec import Struct

from dedup.extract import office_art
from dedup.extract.content import needs_password
from dedup.extract.extras import Extras
from dedup.extract.spreadsheet import headers_footers
from dedup.extract.spreadsheet.linked_files import linked_workbook, steps_up

_BEGIN, _END, _CONTINUE, _PASSWORD, _SHEET = 0x809, 0xA, 0x3C, 0x2F, 0x85
_FORMULA, _HEADER, _FOOTER, _NAME, _COMMENT = 0x6, 0x14, 0x15, 0x18, 0x1C
_OBJECT, _TEXT, _DRAWING_GROUP, _DRAWING = 0x5D, 0x1B6, 0xEB, 0xEC
_NOT_FOR_XLRD = (_NAME, _COMMENT, _OBJECT, _TEXT, _DRAWING)  # it refuses some of these that Excel accepts
_SHARED_FORMULAS = (0x4BC, 0x221, 0x236)  # shared, array and table
_CHART, _BIFF_8 = b"\x20\0", b"\0\x06"
_LIST_OBJECT, _COMMENT_OBJECT = 20, 25
_KNOWN_OBJECTS = (5, 6, 8, _COMMENT_OBJECT)  # charts, text boxes and pictures count by what they hold
_HARMLESS_NUMBERS = (
    "7d 7e bd be d6 e0 fc fd 31 92 201 203 204 205 207 208 27e 41e 1b8 "  # what xlrd reads
    "c d e f 10 11 22 5e 5f 8c 8d da 1c1 1c0 89a 8a3 "  # how to calculate
    "12 13 19 5b 63 86 dd 1af 1bc 867 868 "  # protection
    "1d 3d 41 55 80 81 99 9b 9c 9d 9e 90 a0 e5 ef 1a9 1aa 1ab 1c2 ed 225 23e 862 863 88b 895 "  # views and filters
    "1a 1b 26 27 28 29 2a 2b 33 4d 82 83 84 a1 8c8 88c "  # printing
    "293 87c 87d 88d 88e 88f 890 892 896 "  # styles
    "16 17 40 42 5c bf c0 c1 d3 d7 e1 e2 ff 13d 160 161 1b7 1ba 1bd 200 20b 80b 89b 897 899 105c 8d6"  # upkeep
)
_HARMLESS = frozenset(int(number, 16) for number in _HARMLESS_NUMBERS.split())
_OWN_SHEETS, _MORE_HEADERS, _LINK = 0x1AE, 0x89C, 0x1B8


class SheetRecords(Struct):
    formulas: dict[tuple[int, int], bytes] = {}  # by row and column
    text_boxes: list[str] = []
    steps_up: dict[tuple[int, int], int] = {}  # of each link's path, by its first row and column


def read_records(stream: bytes, extras: Extras) -> tuple[dict[int, SheetRecords], bytes]:
    """Return the records of each worksheet by its number, and the stream for xlrd. Add all else to the extras."""
    reader, rest = _RecordReader(extras), bytearray(stream)
    for position, kind, bodies in _records(stream):
        reader.read(position, kind, bodies)
        if kind in _NOT_FOR_XLRD:
            rest[position : position + 2] = b"\xff\xff"  # no record's type
    extras.add("pictures", office_art.picture_checksums(bytes(reader.drawing_group)))
    return dict(enumerate(reader.sheets.values())), bytes(rest)


def _records(stream: bytes) -> Iterator[tuple[int, int, list[bytes]]]:
    """Yield each record's position and type, and its body with those that continue it."""
    position, record = 0, None
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        body = stream[position + 4 : position + 4 + size]
        if kind == _CONTINUE and record:
            record[2].append(body)
        else:
            if record:
                yield record
            record = position, kind, [body]
        position += 4 + size
    if record:
        yield record


class _RecordReader:
    def __init__(self, extras: Extras) -> None:
        self.sheets: dict[int, SheetRecords] = {}  # by position
        self.drawing_group = bytearray()
        self._extras, self._sheet = extras, SheetRecords()
        self._in_chart: list[bool] = []  # for each section that has begun and not ended
        self._chart_checksum, self._object_type, self._drawing, self._unicode = 0, 0, b"", True

    def read(self, position: int, kind: int, bodies: list[bytes]) -> None:
        body = b"".join(bodies)
        if kind == _BEGIN:
            self._unicode = body[:2] == _BIFF_8 if position == 0 else self._unicode
            self._sheet = self.sheets.get(position, self._sheet)
            self._in_chart.append(body[2:4] == _CHART)
        elif not self._in_chart:
            pass  # padding
        elif kind == _END:
            if self._in_chart.pop():
                self._extras.add("charts", [self._chart_checksum])
        elif kind == _LINK and len(body) >= 6:
            self._sheet.steps_up[struct.unpack_from("<HxxH", body)] = steps_up(body)
        elif kind in _HARMLESS and not (self._in_chart[-1] and kind in (0x203, 0x204)):  # a chart's figures and labels
            pass
        elif self._in_chart[-1]:
            self._chart_checksum = crc32(body, self._chart_checksum)
        elif kind in (_OBJECT, _TEXT, _DRAWING, _DRAWING_GROUP):
            self._read_drawing(kind, bodies)
        else:
            self._read_other(kind, body)

    def _read_other(self, kind: int, body: bytes) -> None:
        if kind == _PASSWORD:
            raise needs_password()
        if kind == _SHEET:
            if body[5:6] == b"\0":  # a worksheet, not a chart or macros
                self.sheets[int.from_bytes(body[:4], "little")] = SheetRecords()
        elif kind == _FORMULA:
            self._sheet.formulas[struct.unpack_from("<HH", body)] = body[20:]
        elif kind in _SHARED_FORMULAS:
            self._extras.add("formulas", [crc32(body)])
        elif kind in (_HEADER, _FOOTER):
            headers_footers.add_coded(_string(body[2:]) if self._unicode else body[1:].decode("latin-1"), self._extras)
        elif kind == _COMMENT:
            self._extras.comments = True
            self._extras.add("remarks", [] if self._unicode else [body[6:].decode("latin-1")])
        elif not _is_default(kind, body):
            self._extras.add("other", [(kind, crc32(body))])
            self._extras.refer_to([linked_workbook(body)] if kind == _OWN_SHEETS else [])

    def _read_drawing(self, kind: int, bodies: list[bytes]) -> None:
        body = b"".join(bodies)
        if kind == _DRAWING_GROUP:
            self.drawing_group += body
        elif kind == _DRAWING:
            self._drawing = body
        elif kind == _OBJECT:
            self._object_type = int.from_bytes(body[4:6], "little") if self._unicode else 0
            filter_button = self._object_type == _LIST_OBJECT and int.from_bytes(body[8:10], "little") & 0x100
            if self._object_type not in _KNOWN_OBJECTS and not filter_button:
                self._extras.add("other", [crc32(self._drawing + body)])  # a shape, or a control with its state
        else:
            length, text = int.from_bytes(bodies[0][10:12], "little"), ""
            for piece in bodies[1:]:
                text += _string(piece) if len(text) < length else ""
            if self._object_type == _COMMENT_OBJECT:
                self._extras.add("remarks", [" ".join(text[:length].split())])
            else:
                self._sheet.text_boxes.append(text[:length])


def _is_default(kind: int, body: bytes) -> bool:
    """Tell whether it is one of the records that say nothing in their shortest or built-in form."""
    built_in_name = kind == _NAME and bool(body) and bool(body[0] & 0x20)  # such as the area to print
    return built_in_name or (kind == _OWN_SHEETS and len(body) == 4) or (kind == _MORE_HEADERS and len(body) <= 38)


def _string(body: bytes) -> str:
    return body[1:].decode("utf-16-le" if body[:1] == b"\1" else "latin-1", "replace")
