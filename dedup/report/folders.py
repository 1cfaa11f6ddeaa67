"""The folders for the report and the index: making them private, and keeping their files out of scans."""

import os
import re
from contextlib import suppress
from pathlib import Path

from dedup.files import make_private_folder
from dedup.report.output import writing
from dedup.report.sheets import SHEETS
from dedup.rights import OWNER_ONLY, check_private
from dedup.settings import Settings
from dedup.sources.clutter import IGNORE_MARKER

_EXPORTS = "|".join(sheet.export for sheet in SHEETS if sheet.export)
_OUTPUT = re.compile(rf"summary\.json|report\.pdf|(calibration|set-aside).*\.xlsx|({_EXPORTS})\.(csv|json)")
_STATE = re.compile(r"index.*\.sqlite.*|scan\.lock|links\.txt")


def prepare_folders(settings: Settings) -> None:
    _prepare(Path(settings.state), "the text of every document", "--state", settings)
    prepare_out(settings)


def prepare_out(settings: Settings) -> Path:
    _prepare(Path(settings.out), "the whole report", "--out", settings)
    return Path(settings.out)


def _prepare(folder: Path, content: str, option: str, settings: Settings) -> None:
    """Make a private folder. If it holds nothing else, mark it so that scans with other settings skip it too."""
    with writing(folder):
        is_ours = not folder.exists() or not any(folder.iterdir())
        check_private(make_private_folder(folder), content, option, settings.folders.private)
        if is_ours:
            (folder / IGNORE_MARKER).touch(mode=OWNER_ONLY)


def own_files(settings: Settings) -> list[str]:
    """List dedup's own files one by one, since their folders may hold documents too."""
    folders = (settings.out, _OUTPUT), (settings.state, _STATE)
    return [os.path.join(it, name) for it, pattern in folders for name in os.listdir(it) if pattern.fullmatch(name)]


def remove_unfinished(settings: Settings) -> None:
    """Delete the temporary files that a killed scan left behind."""
    for path in (it for folder in (settings.out, settings.state) for it in Path(folder).glob(".dedup-*.part")):
        with suppress(OSError):
            path.unlink()
