"""`dedup calibrate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dedup.cli import options
from dedup.cli.output import plain, print_table

if TYPE_CHECKING:
    from dedup.settings import Settings


@click.command(short_help="Choose the bands from your team's yes or no to sample pairs.")
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--pairs", type=click.IntRange(20, 2000), default=90, metavar="N", help="Pairs to draw.  [default: 90]")
@options.config
@options.out
@options.state
def calibrate(file: Path | None, pairs: int, **flags: Any) -> None:
    """Write a small workbook of pairs from the last scan, drawn across the scores, for your team to answer.

    With FILE, read the answers back and suggest bands. No document is read, and no setting is changed.

    \b
    Examples:
      dedup calibrate
      dedup calibrate dedup-report/calibration.xlsx
    """
    settings = options.settings_from(**flags)
    if file:
        _suggest_bands(file, settings)
    else:
        _draw_sample(settings, pairs)


def _draw_sample(settings: Settings, size: int) -> None:
    from dedup.commands.calibrate import write_sample
    from dedup.findings.descriptions import counted
    from dedup.report.calibration import range_label
    from dedup.review.calibration import MIN_ANSWERS

    path, sample = write_sample(settings, size)
    rows = [(range_label(it.start), it.pairs, len(it.drawn)) for it in reversed(sample.ranges)]
    print_table(["Score", "Pairs (estimated)" if sample.estimated else "Pairs", "Drawn"], rows, right=[1, 2])
    click.echo(f"\n{counted(len(sample.pairs), 'pair')} to answer with yes or no: {plain(str(path))}")
    click.echo(f'Then run: dedup calibrate "{plain(str(path))}"')
    if len(sample.pairs) < MIN_ANSWERS:
        click.secho(
            f"Suggesting bands takes {MIN_ANSWERS} answers. A scan of more documents gives more pairs.", fg="yellow"
        )


def _suggest_bands(file: Path, settings: Settings) -> None:
    from dedup.commands.calibrate import read_sample
    from dedup.findings.descriptions import counted
    from dedup.report.calibration import range_label
    from dedup.review.calibration import (
        Bands,
        confirmed_by_range,
        count_disagreements,
        suggest_bands,
        why_no_suggestion,
    )

    answers, method = read_sample(file, settings)
    given = answers.given
    click.echo(f"{counted(len(given), 'pair')} answered, {answers.empty:,} left empty. Scores: {method.scale}.\n")
    if given:
        rows = [(range_label(at), count, yes, f"{yes / count:.0%}") for at, count, yes in confirmed_by_range(given)]
        print_table(["Score", "Answered", "Yes", "Confirmed"], rows, right=[1, 2, 3])
        click.echo()
    for problem in answers.problems:
        click.secho(plain(problem), fg="yellow")
    if reason := why_no_suggestion(given):
        click.echo(reason)
        return
    bands = suggest_bands(given, Bands(method.similar, method.duplicate))
    old, new = (len(given) - count_disagreements(given, cut) for cut in (method.similar, bands.similar))
    click.echo(f"These bands agree with {new} of the {len(given)} answers, and the scan's with {old}. For dedup.toml:")
    click.echo(f'\n[match]\nmethod = "{method.name}"\nsimilar = {bands.similar:.2f}')
    if not method.by_meaning:
        click.echo(f"duplicate = {bands.duplicate:.2f}")
