"""`dedup init`."""

from pathlib import Path

import click

from dedup.cli.output import plain
from dedup.errors import UsageError

_PACKAGE = Path(__file__).parent.parent
# A built wheel carries the file inside the package. A checkout has it in config/.
_TEMPLATES = (_PACKAGE / "dedup.toml", _PACKAGE.parent / "config" / "dedup.toml")


@click.command(short_help="Write a settings file that explains every setting.")
@click.argument("file", type=click.Path(path_type=Path), default="dedup.toml")
def init(file: Path) -> None:
    """Write the annotated settings file, as dedup.toml unless FILE names another. It never overwrites one.

    \b
    Example:
      dedup init
    """
    target = file / "dedup.toml" if file.is_dir() else file
    template = next(filter(Path.is_file, _TEMPLATES)).read_bytes()
    try:
        with target.open("xb") as settings:
            settings.write(template)
    except FileExistsError:
        raise UsageError(f"{target} exists already. Edit it, or name another file.") from None
    click.echo(f"Wrote {plain(str(target))}. List your folders under `sources`, then run `dedup scan`.")
