"""`dedup serve`."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from dedup.cli import options
from dedup.cli.output import plain

_PEM = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(short_help="Review the findings side by side, in a browser.")
@click.option("--reviewer", "added", multiple=True, metavar="NAME", help="Give this person a link too. Repeatable.")
@click.option("--renew", multiple=True, metavar="NAME", help="Replace this person's link. The old one stops working.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, metavar="N", help="[default: 8765]")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Where to listen.  [default: 127.0.0.1]")
@click.option("--cert", type=_PEM, metavar="FILE", help="The TLS certificate, needed beyond loopback.")
@click.option("--key", type=_PEM, metavar="FILE", help="Its private key, unless the certificate's file holds it.")
@click.option("--url", default="", metavar="URL", help="The https address that colleagues use, direct or by a proxy.")
@options.config
@options.state
def serve(
    added: tuple[str, ...], renew: tuple[str, ...], config: Path | None, state: str | None, **listen: Any
) -> None:
    """Open the review app on the last scan, and print a secret link for each reviewer.

    Its decisions are the workbook's decisions. Links stay the same from one start to the next.

    \b
    Example:
      dedup serve --reviewer "Maya Okafor"
    """
    from dedup.app.server import ListenOptions, open_server
    from dedup.report.output import output_file
    from dedup.settings.loading import DEFAULT_FILE

    # Named now, so that if the file goes missing the app stops rather than falling back to no restrictions.
    config = config or (Path(DEFAULT_FILE) if Path(DEFAULT_FILE).is_file() else None)
    load_settings = partial(options.settings_from, config, state=state)
    with open_server(load_settings, ListenOptions(**listen), added, renew) as (server, links):
        click.echo("The review app is running. Each link signs one person in, so give it to that person only.\n")
        width = max(map(len, links))
        lines = "\n".join(f"  {plain(name):{width}}   {link}" for name, link in links.items())
        if _stdout_is_journal():
            with output_file(path := Path(load_settings().state, "links.txt")) as temporary:
                temporary.write_text(lines + "\n", encoding="utf-8")
            lines = f"  Others can read this log, so the links are in {plain(str(path))}"
        click.echo(lines)
        click.echo("\nPress Ctrl-C to stop.")
        with suppress(KeyboardInterrupt):
            server.serve()


def _stdout_is_journal() -> bool:
    """Tell whether standard output is systemd's journal, which JOURNAL_STREAM names by device and inode."""
    if not (stream := os.environ.get("JOURNAL_STREAM")):
        return False
    status = os.fstat(sys.stdout.fileno())
    return stream == f"{status.st_dev}:{status.st_ino}"
