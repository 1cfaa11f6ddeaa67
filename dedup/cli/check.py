"""`dedup check`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from dedup.cli import options
from dedup.cli.output import plain, print_json
from dedup.errors import ExitCode

if TYPE_CHECKING:
    from dedup.commands.check import Checked

_MATCHES_SHOWN = 10


@click.command(short_help="Does the corpus already hold this document?")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--include-restricted", is_flag=True, help="Also match and quote documents in restricted folders.")
@options.as_json
@options.config
@options.state
@options.ocr
def check(files: tuple[str, ...], include_restricted: bool, as_json: bool, **flags: Any) -> int:
    """Look files up in the index, and show their matches with keeper and differences.

    The exit code is 5 if there is a match, and 0 if there is none. It works while a scan runs.

    \b
    Example:
      dedup check "New travel policy.docx"
    """
    from dedup.commands.check import check_files

    results = check_files(options.absolute_names(files), options.settings_from(**flags), include_restricted)
    for result in results:
        if as_json:
            print_json(result.as_dict())
        else:
            _print_matches(result)
    return ExitCode.MATCH_FOUND if any(result.matches for result in results) else ExitCode.FINISHED


def _print_matches(result: Checked) -> None:
    from dedup.model.documents import Status
    from dedup.model.features import MIN_WORDS

    document = result.document
    click.secho(plain(document.name), bold=True)
    if document.status is not Status.OK:
        click.echo(f"  Only its bytes were looked up ({document.status}). {plain(document.detail)}")
    elif document.words < MIN_WORDS:
        click.echo(f"  Only its bytes were looked up: it has under {MIN_WORDS} words.")
    for match in result.matches[:_MATCHES_SHOWN]:
        click.echo(f"  {match.relation:<9} {match.similarity:>7.2%}  {plain(match.document)}")
        click.echo(f"{'':21}{plain(match.judgement)}")
        if match.keeper != match.document:
            click.echo(f"{'':21}keeper: {plain(match.keeper)}")
        click.echo(f"{'':21}{plain(match.differences)}")
    if len(result.matches) > _MATCHES_SHOWN:
        click.echo("  More matches are listed with --json.")
    if not result.matches:
        click.echo("  No match.")
