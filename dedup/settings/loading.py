"""Settings from `dedup.toml` and flags. Flags win over the file, and the file over the defaults."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_origin

import msgspec
from msgspec.structs import FieldInfo, fields, replace

from dedup.errors import UsageError
from dedup.files import printable
from dedup.settings.base import Section
from dedup.settings.paths import with_absolute_paths, with_linked_folders, with_source_spellings
from dedup.settings.schema import FolderSettings, Origin, Settings
from dedup.text.decoding import decode

DEFAULT_FILE = "dedup.toml"
Table = dict[str, Any]


def load_settings(config: Path | None = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """Load the file and apply the flags, which are named as in it (`match.method`). A flag of None was not given."""
    config = config or (Path(DEFAULT_FILE) if os.path.isfile(DEFAULT_FILE) else None)
    table = _read(config) if config else {}
    origin = f"{printable(str(config))}: " if config else ""
    table = _normalise_table(table, Settings, "", origin)
    _to_settings(table, origin)
    defaults = {"out": Settings().out, "state": Settings().state}
    table = with_absolute_paths(defaults | table, os.path.dirname(os.path.abspath(config)) if config else os.getcwd())

    given: Table = {}
    # Whole sections first, so that they do not replace a setting of theirs that is given by itself.
    for name, value in sorted(deepcopy(dict(flags or {})).items(), key=lambda flag: "." in flag[0]):
        if value is not None:
            section, _, key = name.rpartition(".")
            (given.setdefault(section, {}) if section else given)[key] = value
    given = _normalise_table(given, Settings, "", "")
    _to_settings(given, "")
    if "sources" in given or "urls" in given:  # a run covers the sources that it names, and no others
        given = {"sources": [], "urls": ""} | given
    stated = {*table.get("folders", {}), *given.get("folders", {})}
    unstated = [key for key in (["restricted"] if config else FolderSettings.__struct_fields__) if key not in stated]
    came_from = Origin(os.path.abspath(config) if config else "", tuple(table.get("sources", ())), tuple(unstated))
    sections = {field.name for field in fields(Settings) if _is_section(field.type)}
    for key, value in with_absolute_paths(given, os.getcwd()).items():
        table[key] = table.get(key, {}) | value if key in sections else value
    return with_linked_folders(with_source_spellings(replace(_to_settings(table, ""), origin=came_from)))


def _read(config: Path) -> Table:
    name = printable(str(config))
    try:
        text = decode(config.read_bytes())
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except OSError as error:
        raise UsageError(f"Cannot read the settings file {name}: {error.strerror}. `dedup init` writes one.") from None
    except tomllib.TOMLDecodeError as error:
        hint = " Put Windows paths in single quotes: 'C:\\Docs'." if re.search("escape|hex", str(error), re.I) else ""
        raise UsageError(f"{name} is not valid TOML: {error}.{hint}") from None


def _normalise_table(table: Mapping[str, Any], section: type[Section], prefix: str, origin: str) -> Table:
    """Forgive letter case, hyphens, and one value in place of a list. Refuse an unknown key, naming the nearest."""
    types = {field.name: field.type for field in _settings_in(section)}
    normalised: Table = {}
    for written, value in table.items():
        key = re.sub("[- ]", "_", written.lower())
        if key not in types:
            raise UsageError(f"{origin}There is no setting '{prefix}{written}'.{_suggestion(key)}")
        if _is_section(types[key]) and isinstance(value, dict):
            value = _normalise_table(value, types[key], f"{key}.", origin)
        elif get_origin(types[key]) is tuple and isinstance(value, str) and key != "after_scan":
            value = [value]
        if key == "export" and isinstance(value, list | tuple):
            value = re.findall(r"[^\s,;]+", ",".join(map(str, value)).lower())
        normalised[key] = value.lower() if key in ("method", "articles") and isinstance(value, str) else value
    return normalised


def _to_settings(table: Table, origin: str) -> Settings:
    try:
        return msgspec.convert(table, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        for technical, plain in _PLAIN_WORDS.items():
            problem = problem.replace(technical, plain)
        raise UsageError(f"{origin}The setting '{place.rstrip('`')}' is wrong. {problem}.") from None


_PLAIN_WORDS = {
    " | null": "",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list in [brackets]",
    "`object`": "a [section]",
    "Invalid enum value": "It cannot be",
}


def _suggestion(key: str) -> str:
    names = dict(_all_settings(Settings, ""))
    close = get_close_matches(key, names, n=1)
    return f" Did you mean {names[close[0]]}?" if close else " `dedup init` writes a file that shows them all."


def _all_settings(section: type[Section], name: str) -> Iterator[tuple[str, str]]:
    for field in _settings_in(section):
        if _is_section(field.type):
            yield from _all_settings(field.type, field.name)
            yield field.name, f"[{field.name}]"
        else:
            yield field.name, f"'{field.name}' " + (f"under [{name}]" if name else "above the first [section]")


def _settings_in(section: type[Section]) -> list[FieldInfo]:
    return [field for field in fields(section) if field.name != "origin"]


def _is_section(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, Section)
