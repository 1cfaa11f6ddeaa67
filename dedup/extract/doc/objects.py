"""What a DOC file's special characters stand for: form fields, pictures and shapes."""

from zlib import crc32

from dedup.extract import office_art
from dedup.extract.doc.file import DocFile, DocTable, number, ranges, string
from dedup.extract.extras import Extras
from dedup.text.marks import box

_CHECK_BOX, _DROP_DOWN, _NOT_SET = 1, 2, 25
_PICTURE_ENTRY, _SHAPE, _OPTIONS = 0xF007, 0xF00A, 0xF00B
_PLAIN_SHAPES = (0, 1, 75, 202)  # a group, a rectangle, a picture's frame and a text box
_WORDS_OF_SHAPES = (0xC0, 0x382)  # a watermark's text, and a link
_LOOKS = (0x4, 0x100, 0x101, 0x102, 0x103, 0x104, 0x145, 0x181, 0x1C0)  # turn, crop, picture, outline and colours


def data_at(file: DocFile, place: int) -> bytes:
    """Return a picture's or a field's entry in the data stream, without its header."""
    return file.data[place + number(file.data, place + 4) : place + number(file.data, place, 4)]


def form_field(entry: bytes) -> str:
    """Return a check box or a drop-down list as it is set. A field for text has its result in the text."""
    state, kind = divmod(number(entry, 4) & 0x7F, 4)
    at = string(entry, 10)[1] + 2
    chosen = number(entry, at) if state == _NOT_SET else state
    if kind != _DROP_DOWN:
        return f" {box(bool(chosen))} " if kind == _CHECK_BOX else ""
    at += 2
    for _ in range(5):  # its format, two texts of help and two macros
        at = string(entry, at)[1] + 2
    count, at, choice = number(entry, at + 2), at + 6, ""
    for _ in range(chosen + 1 if chosen < count else 0):
        choice, at = string(entry, at)
    return choice


def add_drawings(file: DocFile, extras: Extras) -> None:
    """Add the shapes and pictures that float above the text."""
    table, at, looks = file.table(DocTable.DRAWINGS), 0, 0
    while at < len(table):
        drawing = table[at : at + 8 + number(table, at + 4, 4)]
        at += len(drawing) + 1  # a byte says whether the next one is of the body or of the headers
        extras.add("pictures", office_art.picture_checksums(drawing))
        for kind, instance, body in office_art.records(drawing):
            if kind == _PICTURE_ENTRY and number(body, 24, 4):  # it is in use, and lies in the main stream
                start = number(body, 28, 4)
                extras.add("pictures", office_art.picture_checksums(file.main[start : start + number(body, 20, 4)]))
            elif kind == _SHAPE and instance not in _PLAIN_SHAPES:
                extras.add("other", [instance])
            elif kind == _OPTIONS:
                options = _options(body, instance)
                extras.add("other", (options[code].hex() for code in _WORDS_OF_SHAPES if code in options))
                looks = crc32(b"".join(options.get(code, b"") for code in _LOOKS), looks)
    if places := file.table(DocTable.SHAPE_PLACES):
        extras.add("formatting", [looks, *(entry[4:20].hex() for _, _, entry in ranges(places, 26))])


def _options(body: bytes, count: int) -> dict[int, bytes]:
    """Return a shape's options by their codes. A long value follows the list, which then has its length."""
    options, rest = {}, 6 * count
    for at in range(0, 6 * count, 6):
        code, value = number(body, at), body[at + 2 : at + 6]
        if code & 0x8000:
            value = body[rest : rest + number(value, 0, 4)]
            rest += len(value)
        options[code & 0x3FFF] = value
    return options
