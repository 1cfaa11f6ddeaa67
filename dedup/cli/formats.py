"""`dedup formats`."""

from typing import Any

import click

from dedup.cli import options
from dedup.cli.output import print_table, size
from dedup.cli.progress import progress_display
from dedup.model.documents import Status
from dedup.sources.table import source_type_of


@click.command(short_help="Count the documents per format, and which can be read.")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@options.config
@options.ocr
@options.workers
def formats(sources: tuple[str, ...], **flags: Any) -> None:
    """Show count and size per format, and how many of each can be read. Nothing is stored.

    Without a source, and with none in the settings, it lists the formats that dedup reads.

    \b
    Example:
      dedup formats /srv/share
    """
    from dedup.commands.formats import count_formats
    from dedup.extract import READABLE

    settings = options.settings_from(**flags)
    names = options.absolute_names(sources) or [name for name in settings.sources if source_type_of(name).is_local]
    if not names:
        print_table(["Format", "Is"], READABLE.items())
        return
    with progress_display() as progress:
        tallies = count_formats(names, settings, progress)
    rows: list[list[str | int]] = []
    for tally in tallies:
        failed = [f"{count:,} {status}" for status, count in tally.statuses.most_common() if status is not Status.OK]
        readable = tally.statuses[Status.OK]
        rows.append([tally.format, tally.statuses.total(), size(tally.size), readable, ", ".join(failed)])
    print_table(["Format", "Documents", "Size", "Readable", "Not readable"], rows, right=[1, 2, 3])
