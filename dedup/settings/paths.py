"""The settings that name files and folders."""

import os
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, TypeVar

from msgspec.structs import replace

from dedup.errors import UsageError
from dedup.files import printable
from dedup.settings.base import Section
from dedup.settings.schema import FolderSettings, Settings
from dedup.sources.areas import Area, FoldedName, real_name
from dedup.sources.names import within
from dedup.sources.table import UNKNOWN, source_type_of

S = TypeVar("S", bound=Section)
_PATHS = {
    "": ("sources", "urls", "out", "state", "publish"),
    "folders": FolderSettings.__struct_fields__,
    "match": ("word_vectors",),
    "read": ("tika_ca_file",),
    "review": ("drafts",),
    "web": ("ca_file",),
}


def absolute_path(path: str | os.PathLike[str], base: str = "") -> str:
    name = os.fspath(path)
    if not name:
        raise UsageError("A path is empty. If it comes from a variable, check that the variable is set.")
    if any(character < " " for character in name) and not os.path.exists(os.path.join(base, name.replace("\0", ""))):
        raise UsageError(f"The path {name!r} holds a control character. Put Windows paths in single quotes: 'C:\\new'.")
    if (source_type := source_type_of(name)) is UNKNOWN:
        scheme = printable(name.partition("://")[0])
        raise UsageError(f"dedup cannot reach addresses that begin with {scheme}://. Mount it, and name its folder.")
    return os.path.abspath(os.path.join(base, os.path.expanduser(name))) if source_type.is_local else name


def with_absolute_paths(table: dict[str, Any], base: str) -> dict[str, Any]:
    table = deepcopy(table)
    holders = [(table.get(section, {}) if section else table, keys) for section, keys in _PATHS.items()]
    holders += [(reviewer, ("restricted",)) for reviewer in table.get("review", {}).get("reviewers", ())]
    for holder, keys in holders:
        for key in holder.keys() & keys:
            if (value := holder[key]) == "" and key not in ("out", "state"):
                continue  # not set
            holder[key] = (
                absolute_path(value, base) if isinstance(value, str) else [absolute_path(path, base) for path in value]
            )
    if "links" in table:
        table["links"] = {absolute_path(folder, base): address for folder, address in table["links"].items()}
    if "wikis" in table:
        table["wikis"] = {_path_if_there(key, base): address for key, address in table["wikis"].items()}
    if model := table.get("match", {}).get("model"):
        table["match"]["model"] = _path_if_there(model, base)
    if (command := table.get("after_scan")) and os.path.dirname(command[0]):
        table["after_scan"] = [_path_if_there(command[0], base), *command[1:]]
    return table


def with_source_spellings(settings: Settings) -> Settings:
    """Also spell each folder by way of the sources, as documents are named, in case the settings name it by a link.

    Protected folders need more than this, and get it from `Area`.
    """
    roots = {source: os.path.realpath(source) for source in settings.sources if source_type_of(source).is_local}

    def spellings(folders: Iterable[str]) -> tuple[str, ...]:
        found = []
        for folder in folders:
            real = real_name(folder, {})
            found.append(folder)
            for source, real_source in roots.items():
                if within(real, [real_source]):
                    found.append(source + real[len(real_source) :])
                elif within(real_source, [real]) and not within(source, [folder]):
                    found.append(source)
        return tuple(dict.fromkeys(found))

    spelt = {name: spellings(getattr(settings.folders, name)) for name in ("quote", "always_denied", "whole_exports")}
    return replace(settings, folders=replace(settings.folders, **spelt))


def with_linked_folders(settings: Settings) -> Settings:
    """Add the path of each folder that is named by the address at which readers open it, by reversing `[links]`."""

    def paths(names: Iterable[str]) -> tuple[str, ...]:
        found = []
        for name in names:
            found.append(name)
            for folder, address in () if source_type_of(name).is_local else settings.links.items():
                if Area([address]).holds(name):
                    rest = FoldedName.of(name).path[len(FoldedName.of(address).path) :]
                    found.append(os.path.normpath(folder + rest))
                elif Area([name]).holds(address):
                    found.append(folder)
        return tuple(found)

    def with_paths(section: S, *keys: str) -> S:
        return replace(section, **{key: paths(getattr(section, key)) for key in keys})

    reviewers = tuple(with_paths(reviewer, "restricted") for reviewer in settings.review.reviewers)
    folders = with_paths(settings.folders, "restricted", "master")
    return replace(settings, folders=folders, review=replace(settings.review, reviewers=reviewers))


def _path_if_there(name: str, base: str) -> str:
    """Return the absolute path if it exists, or else the name as given, such as a model's name or a space's key."""
    path = absolute_path(name, base)
    return path if os.path.exists(path) else name
