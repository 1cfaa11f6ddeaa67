"""`dedup extract`."""

from typing import Any

import click

from dedup.cli import options
from dedup.cli.output import plain, print_json
from dedup.files import printable

_JSON_FIELDS = ("kind", "status", "format", "title", "detail")


@click.command(short_help="Print a file's text as a scan sees it.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.as_json
@options.config
@options.ocr
@options.workers
@options.tika_url
def extract(files: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Print the text of each document in these files, folders, archives or wiki exports, a paragraph per line.

    \b
    Example:
      dedup extract --json wiki-export.zip
    """
    from dedup.ingest.unstored import load_documents
    from dedup.workers.runners import runner_for

    settings, names = options.settings_from(**flags), options.absolute_names(files)
    with runner_for(settings) as runner:
        for loaded in load_documents(names, settings, runner, features=False):
            document = loaded.document
            if as_json:
                fields = {name: printable(getattr(document, name)) for name in _JSON_FIELDS}
                print_json({"document": printable(document.name), **fields, "text": loaded.text})
            elif not loaded.text:
                click.echo(plain(f"{document.name}: {document.status}. {document.detail}"), err=True)
            else:
                if [document.name] != names:
                    click.secho(f"==> {plain(document.name)} <==", bold=True)
                click.echo(loaded.text)
