"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from dedup.settings import Settings

config = click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The settings file.  [default: dedup.toml, if there]",
)
state = click.option("--state", metavar="DIR", help="The folder of the index, on a local disk.  [default: .dedup]")
out = click.option("--out", metavar="DIR", help="The folder for the report.  [default: dedup-report]")
ocr = click.option("--ocr/--no-ocr", default=None, help="Read scanned pages with Tesseract.")
tika_url = click.option(
    "--tika-url", metavar="URL", help="Your Apache Tika server, for formats that dedup cannot read."
)
workers = click.option("--workers", type=int, metavar="N", help="Processes that read files.  [default: one per core]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, a line per document.")

_SECTION_OF_FLAG = {
    **dict.fromkeys(["method", "duplicate", "similar", "contains", "across", "model"], "match."),
    **dict.fromkeys(["crawl", "max_pages"], "web."),
    **dict.fromkeys(["ocr", "tika_url"], "read."),
}


def settings_from(config: Path | None = None, **flags: Any) -> Settings:
    from dedup.settings.loading import load_settings

    given = {_SECTION_OF_FLAG.get(name, "") + name: value for name, value in flags.items() if value != ()}
    return load_settings(config, given)


def absolute_names(names: Iterable[str]) -> list[str]:
    from dedup.settings.paths import absolute_path

    return [absolute_path(name) for name in names]
