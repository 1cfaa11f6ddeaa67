"""`dedup report` and `dedup import`."""

from pathlib import Path
from typing import Any

import click

from dedup.cli import options
from dedup.cli.output import plain
from dedup.errors import ExitCode


@click.command(short_help="Write a workbook from the index, without scanning.")
@click.option("--folder", metavar="DIR", help="Only what involves this folder: one team's part.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the N most valuable groups.")
@click.option("--to", "target", type=click.Path(path_type=Path), metavar="FILE", help="Write to this file.")
@click.option("--export", multiple=True, metavar="csv,json,pdf", help="With the whole report, write these too.")
@options.config
@options.out
@options.state
def report(folder: str | None, top: int | None, target: Path | None, **flags: Any) -> None:
    """Write the last scan's workbook again with the latest decisions, or one team's part of it.

    A part follows the rules for publishing: no restricted folders, and quotes only where the settings allow them.

    \b
    Example:
      dedup report --folder /srv/share/Marketing --top 50
    """
    from dedup.commands.report import rewrite_report

    named = options.absolute_names([folder])[0] if folder else None
    path = rewrite_report(options.settings_from(**flags), named, top, target)
    click.echo(f"Report: {plain(str(path))}")


@click.command("import", short_help="Take in the decisions from a reviewed workbook.")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@options.config
@options.state
def import_(files: tuple[Path, ...], **flags: Any) -> int:
    """Take in what reviewers typed in a copy of a workbook, such as one that came by mail.

    A scan does this by itself for report.xlsx and for published workbooks.

    \b
    Example:
      dedup import "report (reviewed).xlsx"
    """
    from dedup.findings.descriptions import counted
    from dedup.index import open_index
    from dedup.review.workbook_import import import_workbook, unread_notice

    code = ExitCode.FINISHED
    with open_index(Path(options.settings_from(**flags).state)) as index:
        for file in files:
            result = import_workbook(index, file)
            click.echo(f"{plain(file.name)}: {counted(result.taken, 'edit')} taken in, {result.known:,} known already.")
            for problem in filter(None, [*result.problems, unread_notice(file.name, result)]):
                click.secho(f"  {plain(problem)}", fg="yellow")
            code = ExitCode.FAILED if result.unread else code
    return code
