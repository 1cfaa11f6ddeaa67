"""The files that a sheet's formulas point to."""

import re

_IN_FORMULA = re.compile(r"""HYPERLINK\("([^"]+)"[,;)]|'([^']+)'#""")  # the second is OpenDocument's other workbook
# How an XLS file spells the steps of a path: VirtualPath in Microsoft's [MS-XLS].
_VOLUME = re.compile("\x01([^@])|\x05.", re.DOTALL)
_STEPS = str.maketrans({"\x02": "/", "\x03": "/", "\x04": "../", "\x06": "", "\x07": "", "\x08": ""})
_FILE_MONIKER = bytes.fromhex("0303000000000000c000000000000046")


def files_in_formula(formula: str) -> list[str]:
    return [link or book for link, book in _IN_FORMULA.findall(formula)] if "'#" in formula or 'K("' in formula else []


def steps_up(record: bytes) -> int:
    """Count the folders that the path in an XLS file's HLink record goes up. xlrd drops them from a Unicode path."""
    return int.from_bytes(record.partition(_FILE_MONIKER)[2][:2], "little")


def linked_workbook(record: bytes) -> str:
    """Return the path in an XLS file's SupBook record, or nothing if it stands for no other workbook."""
    length, is_wide = int.from_bytes(record[2:4], "little"), record[4:5] == b"\1"
    path = record[5:].decode("utf-16-le" if is_wide else "latin-1", "replace")[:length]
    if not path.startswith("\x01"):
        return path.rpartition("\x03")[2]  # a linked object's file follows its program's name
    path = _VOLUME.sub(lambda volume: f"{volume[1]}:/" if volume[1] else "", path[1:])
    return path.replace("\x01@", "//").translate(_STEPS)
