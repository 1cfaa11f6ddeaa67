"""The command line: arguments, progress and messages. A command imports what it needs only when it runs."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from dedup.cli import apply, calibrate, check, compare, extract, formats, init, scan, serve, workbooks
from dedup.cli.output import plain
from dedup.errors import DedupError, ExitCode
from dedup.version import __version__

_COMMANDS = (
    scan.scan,
    serve.serve,
    check.check,
    compare.compare,
    extract.extract,
    formats.formats,
    init.init,
    calibrate.calibrate,
    workbooks.report,
    workbooks.import_,
    apply.apply,
    apply.undo,
)


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="dedup")
def dedup() -> None:
    """Find duplicate and near-duplicate documents on shared drives, in wiki exports and on intranet sites.

    Start with: dedup scan FOLDER
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for name in ("SIGTERM", "SIGHUP"):  # unwind as for Ctrl-C, unless told to ignore it, as by nohup
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a log file on Windows would otherwise get a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(run(arguments))


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and turn each expected error into one line and an exit code."""
    try:
        return int(dedup.main(arguments, "dedup", standalone_mode=False) or ExitCode.FINISHED)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return ExitCode.USAGE
    except click.ClickException as error:
        return _print_error(error.format_message(), ExitCode.USAGE)
    except (click.Abort, KeyboardInterrupt):
        return _print_error("Interrupted. The work done so far is kept.", ExitCode.INTERRUPTED)
    except DedupError as error:
        return _print_error(str(error), error.exit_code)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes | os.PathLike) else ""
        return _print_error(f"{place}{error.strerror or error}.", ExitCode.FAILED)


def _print_error(message: str, code: ExitCode) -> int:
    click.echo(f"dedup: {plain(message)}", err=True)
    return code
