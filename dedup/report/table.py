"""The shape of a table, whichever format it is written in."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from dedup.files import printable

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
LAST_DATE = 32_503_680_000  # the year 3000; later dates come from damaged files

NOTHING_TO_DO = "nothing to do"  # the status of a row that is neither open nor decided


class Style(Enum):
    """What a column holds. Any cell may also be None."""

    TEXT = auto()
    LINK = auto()  # a Link
    OPEN = auto()  # a Link that only says "open", beside a name that has to wrap; left out of the exports
    COUNT = auto()
    NUMBER = auto()  # a label rather than an amount, such as a group's number
    SCORE = auto()  # from 0 to 1, already rounded down to four places
    DATE = auto()  # Unix time
    BYTES = auto()
    BAND = auto()  # a word that has a colour: a relation, or a kind of change
    INPUT = auto()  # text that reviewers type
    CHOICE = auto()  # the drop-down of decisions
    STATUS = auto()  # "settled", or a flag that asks for attention
    HIDDEN = auto()  # text for dedup to read back; left out of the exports


_NOT_EXPORTED = (Style.OPEN, Style.HIDDEN)


class Link(NamedTuple):
    text: str
    target: str  # a URL, ready to open


Cell = str | int | float | Link | None
Row = Sequence[Cell]
Value = str | int | float | None


class Column(NamedTuple):
    heading: str
    style: Style = Style.TEXT
    width: int = 14  # in characters
    printed: bool = True  # the columns that are left off paper come last

    @property
    def key(self) -> str:
        """The column's name in CSV, JSON and DataFrames."""
        return self.heading.lower().replace(" ", "_")


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Callable[[], Iterable[Row]]  # called each time that they are read, so that the rows are never all in memory
    about: str = ""  # one line for the workbook's list of sheets
    frozen: int = 0  # columns that stay in view

    @property
    def keys(self) -> list[str]:
        return [column.key for column in self.columns if column.style not in _NOT_EXPORTED]

    def values(self) -> Iterator[list[Value]]:
        """Yield the rows as plain values under `keys`: links as their text, dates in ISO 8601, valid Unicode."""
        shown = [(at, column.style) for at, column in enumerate(self.columns) if column.style not in _NOT_EXPORTED]
        for row in self.rows():
            yield [_plain(row[at], style) for at, style in shown]


def _plain(cell: Cell, style: Style) -> Value:
    if cell is None:
        return None
    if isinstance(cell, str):
        return printable(cell)
    if isinstance(cell, Link):
        return printable(cell.text)
    if style is Style.DATE:
        return (EPOCH + timedelta(seconds=int(cell))).isoformat() if is_date(cell) else None
    return cell


def is_date(seconds: float) -> bool:
    return 0 < seconds < LAST_DATE
