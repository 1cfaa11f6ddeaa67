"""Keeping dedup's own output and state out of its scans, wherever users put them."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from dedup.files import private_folder
from dedup.index import Index
from dedup.report.output import writing
from dedup.review import known_workbooks
from dedup.rights import OWNER_ONLY, check_private
from dedup.settings import Settings
from dedup.sources.clutter import IGNORE_MARKER

_OUTPUT = re.compile(
    r"summary\.json|report\.pdf|(calibration|set-aside).*\.xlsx"
    r"|(documents|pairs|review|changes|folders|passages|decisions|web)\.(csv|json)"
)
_STATE = re.compile(r"index.*\.sqlite.*|scan\.lock|links\.txt")


def prepare_folders(settings: Settings) -> None:
    _prepare(Path(settings.state), "the text of every document", "--state", settings)
    prepare_out(settings)


def prepare_out(settings: Settings) -> Path:
    _prepare(Path(settings.out), "the whole report", "--out", settings)
    return Path(settings.out)


def _prepare(folder: Path, content: str, option: str, settings: Settings) -> None:
    """A folder that is ours alone is marked, so that scans with other settings leave it out too."""
    with writing(folder):
        is_ours = not folder.exists() or not any(folder.iterdir())
        check_private(private_folder(folder), content, option, settings.folders.private)
        if is_ours:
            (folder / IGNORE_MARKER).touch(mode=OWNER_ONLY)


def own_files(index: Index, settings: Settings) -> list[str]:
    """File by file, as a folder that we share may hold documents too."""
    paths = [str(path) for path in known_workbooks.watched(index, settings)]
    for folder, pattern in ((settings.out, _OUTPUT), (settings.state, _STATE)):
        paths += [os.path.join(folder, name) for name in os.listdir(folder) if pattern.fullmatch(name)]
    return paths


def remove_unfinished(settings: Settings) -> None:
    """What a killed scan was writing."""
    for path in (it for folder in (settings.out, settings.state) for it in Path(folder).glob(".dedup-*.part")):
        with suppress(OSError):
            path.unlink()
