"""Printing names and texts that came from other people's files."""

import json
import re
from collections.abc import Iterable, Sequence

import click

from dedup.files import printable

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Escape control characters, so that the text stays on one line and cannot steer the terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", printable(text))


def print_json(value: object) -> None:
    # Escaped, because some programs that read lines take U+2028 and the like for line ends.
    click.echo(json.dumps(value))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | int]], right: Sequence[int] = ()) -> None:
    """Print aligned columns. `right` holds the positions of those to align right."""
    lines = [list(headings), *([f"{cell:,}" if isinstance(cell, int) else plain(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = (cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(line))
        click.secho("  " + "   ".join(cells).rstrip(), bold=number == 0)


def size(count: int) -> str:
    unit = min((len(str(count)) - 1) // 3, 4)
    return f"{count / 1000**unit:.1f} {' kMGT'[unit]}B" if unit else f"{count} B"
