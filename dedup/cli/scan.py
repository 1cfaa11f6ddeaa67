"""`dedup scan`."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Any

import click

from dedup.cli import options
from dedup.cli.output import plain, print_table, size
from dedup.cli.progress import progress_display
from dedup.match.methods import METHODS

if TYPE_CHECKING:
    from dedup.pipeline import ScanOutcome

_ALLOCATIONS_PER_COLLECTION = 200_000  # a scan makes millions of lasting objects and next to no cycles


@click.command(short_help="Find duplicates and write the report.")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@options.config
@options.out
@options.state
@click.option("--publish", metavar="DIR", help="Put a dated workbook for the team here when the findings change.")
@click.option("--export", multiple=True, metavar="csv,json,pdf", help="Write these beside the workbook.")
@click.option("--include", multiple=True, metavar="PATTERN", help="Only files like this, such as '*.docx'.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="No files or folders like this, such as 'Old/'.")
@click.option("--method", metavar="NAME", help=f"One of {', '.join(METHODS)}.  [default: cosine]")
@click.option("--model", metavar="NAME", help="For --method semantic: a model's name on Hugging Face, or its folder.")
@click.option("--duplicate", type=float, metavar="SCORE", help="The band 'duplicate' starts here.  [default: 0.95]")
@click.option("--similar", type=float, metavar="SCORE", help="The band 'similar' starts here.  [default: 0.90]")
@click.option("--contains", type=float, metavar="SHARE", help="The share of a text inside another.  [default: 0.80]")
@click.option("--across/--no-across", default=None, help="Report only matches between different sources.")
@options.ocr
@options.tika_url
@click.option("--urls", metavar="FILE", help="Also scan the URLs in this file.")
@click.option("--crawl/--no-crawl", default=None, help="Follow links within the named hosts.")
@click.option("--max-pages", type=int, metavar="N", help="The most pages to fetch.  [default: 10000]")
@click.option("--full", is_flag=True, help="Read every file again. Decisions and history are kept.")
@click.option("--stop-after", metavar="TIME", help="Stop reading after this long, such as 6h; the next scan goes on.")
@click.option("--confirm-deleted", multiple=True, metavar="PATH", help="This missing or empty folder is really gone.")
@options.workers
@click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
def scan(full: bool, confirm_deleted: tuple[str, ...], **flags: Any) -> int:
    """Compare all documents in folders, wiki exports and web sites, and write the "similar to" workbook.

    A scan changes no source, and reads only what has changed since the last one.

    \b
    Examples:
      dedup scan /srv/share
      dedup scan /srv/share wiki-export.zip --across --export csv
      dedup scan https://intranet.example.com/ --crawl
    """
    settings = options.settings_from(**flags)
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    from dedup import pipeline

    with progress_display() as progress:
        outcome = pipeline.scan(settings, progress, full, options.absolute_names(confirm_deleted))
    _print_result(outcome)
    return outcome.exit_code


def _print_result(outcome: ScanOutcome) -> None:
    from dedup.findings.descriptions import counted
    from dedup.report.totals import totals, warnings

    written = outcome.written
    run, counts = written.findings.scan, totals(written.findings)
    click.echo(
        f"\n{counted(counts.found, 'document')} found in {sum(run.seconds.values()):.1f} s: {counts.compared:,} "
        f"compared, {counts.not_compared:,} not compared, {run.extracted:,} newly read.\n"
    )
    if any(counts.pairs.values()):
        print_table(["Relation", "Pairs"], [row for row in counts.pairs.items() if row[1]], right=[1])
        click.echo(
            f"\n{counted(counts.groups, 'group')}, {counted(counts.open_rows, 'row')} to review, "
            f"{size(counts.redundant_bytes)} in exact copies."
        )
    else:
        click.echo("No duplicates." if counts.found else "Check the folder, and any patterns to include or exclude.")
    if run.previous:
        click.echo("Since the last scan: " + ", ".join(f"{n:,} {kind}" for kind, n in counts.changes.items()) + ".")
    click.echo(f"Report: {plain(str(written.report))}")
    if written.published:
        click.echo(f"Published: {plain(str(written.published))}")
    for warning in (*warnings(run), *outcome.failures):
        click.secho(plain(warning), fg="yellow", err=True)
