"""The colours behind a sheet's cells, which in a plan or a roster may be all that a cell says."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

_Stretch = tuple[int, int, str]  # the first column, the one after the last, and the shade


def shade(channels: Sequence[float]) -> str:
    """Name a colour roughly, since programs round a tint of the theme differently. White is no colour."""
    name = "".join(str(round(channel / 32)) for channel in channels)
    return "" if min(channels, default=255) > 254 else name


def channels_of(colour: str) -> bytes:
    """Parse a colour that ends in RRGGBB. Any other, such as "transparent", has no channels."""
    try:
        return bytes.fromhex(colour[-6:])
    except ValueError:
        return b""


class Fills:
    """Programs store one look by cell, by row or by column, so only the result counts, and only beside text."""

    def __init__(self) -> None:
        self.of_columns: list[_Stretch] = []
        self.of_row: list[_Stretch] = []  # a later stretch paints over an earlier one
        self._rows: list[tuple[_Stretch, ...]] = []
        self._known: dict[tuple[_Stretch, ...], tuple[_Stretch, ...]] = {}

    def keep_row(self) -> None:
        row = tuple(self.of_row)
        self._rows.append(self._known.setdefault(row, row))

    def rows(self, columns: list[int]) -> Iterator[str]:
        """Describe the kept rows in these ascending columns, or nothing if none of them has a colour."""
        looks = {row: self._look(row, columns) for row in self._known}
        if any(looks.values()):
            yield from (looks[row] for row in self._rows)

    def _look(self, row: tuple[_Stretch, ...], columns: list[int]) -> str:
        shades = [""] * len(columns)
        for first, end, colour in (*self.of_columns, *row):
            start, stop = bisect_left(columns, first), bisect_left(columns, end)
            shades[start:stop] = [colour] * (stop - start)
        return " ".join(shades).rstrip()
