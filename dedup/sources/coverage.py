"""Protected folders: checking that each matches something scanned, and carrying them from scan to scan."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse

from msgspec import convert

from dedup.errors import UsageError
from dedup.files import printable
from dedup.model.documents import possible_paths
from dedup.model.findings import Scan
from dedup.settings.schema import FolderSettings, Settings
from dedup.sources.areas import Area, FoldedName
from dedup.sources.names import is_url, within
from dedup.sources.table import source_type_of


class ScanCoverage:
    """What a scan covers, against which the folders named in the settings are checked."""

    def __init__(
        self, scan: Scan, names: Iterable[str], denied: Iterable[str], other_sources: Iterable[str], settings_file: str
    ) -> None:
        """`other_sources` are those of the settings file and of the index's other scans."""
        self._roots = [source for source in scan.sources if source_type_of(source).is_local]
        self._links, self._names = scan.links, names
        self._has_sites = len(self._roots) < len(scan.sources) or bool(scan.settings.get("urls"))
        self._settings_folder = os.path.dirname(settings_file) or os.getcwd()
        self._linked = Area(stored_settings(scan).links.values())  # each has been turned into its folder
        unmounted = (root for root in self._roots if not os.path.exists(root))
        self._unseen = Area.of([*denied, *unmounted, *(fault.place for fault in scan.faults)], scan.links)
        self._inside, self._elsewhere = Area([*scan.sources, *scan.links.values()]), Area.of(other_sources, {})

    def check(self, kind: str, folders: Sequence[str]) -> list[str]:
        """Raise UsageError for a folder that must be a mistake, and return notices about those that may be."""
        all_folders, notices = Area.of(folders, self._links), []
        for folder in folders:
            spellings = Area.of([folder], self._links).names
            exists, is_inside = os.path.exists(folder), any(map(self._inside.holds, spellings))
            is_out_of_sight = any(map(self._unseen.holds, spellings))
            is_for_another_scan = not is_inside and any(map(self._elsewhere.holds, spellings))
            is_plausible = exists and (is_inside or self._is_beside_a_source(folder))
            if is_plausible or is_out_of_sight or is_for_another_scan or any(map(self._has_documents, spellings)):
                continue
            is_address = not source_type_of(folder).is_local
            meant = next(filter(self._has_documents, self._lookalikes(folder)), None)
            subject = f"The {kind} {'address' if is_address else 'folder'} {printable(folder)}"
            if meant and not all_folders.holds(meant):
                raise UsageError(
                    f"{subject} is not among what is scanned. Did you mean {printable(meant)}? Write that in the "
                    "settings, where a relative path starts at the settings file."
                )
            if not (exists or is_address):
                raise UsageError(
                    f"{subject} does not exist. Correct it, or take it out of {kind} = […] in the settings."
                )
            if is_address and not self._has_sites and FoldedName.of(folder).host in (host for host, _ in self._paths):
                raise UsageError(f"{subject} is that of no exported page. Name the export, or its folder, instead.")
            if is_address and not self._linked.holds(folder):
                notices.append(f"{subject} matches no page that was found. Check its spelling.")
        return notices

    def _is_beside_a_source(self, folder: str) -> bool:
        """Tell whether a source lies under the folder's parent, as when only one department is scanned."""
        parent = os.path.dirname(folder)
        # Beside the settings file, it is more likely a relative path gone wrong.
        return parent != self._settings_folder and any(within(root, [parent]) for root in self._roots)

    def _has_documents(self, name: str) -> bool:
        place = FoldedName.of(name)
        if place.parameters:
            return any(map(Area([name]).holds, self._listed))
        # The name may also lie in an archive that could not be opened, which is then listed as a document itself.
        return (place.host, place.path) in self._paths or not self._listed.isdisjoint(possible_paths(name))

    def _lookalikes(self, folder: str) -> Iterator[str]:
        """Yield what may have been meant: the same path on another scanned host, or its last parts below a source."""
        if is_url(folder):
            path, hosts = FoldedName.of(folder).path, {host for host, _ in self._paths if host}
            if path and FoldedName.of(folder).host not in hosts:
                yield from (f"{folder.partition(':')[0]}://{host}{path}" for host in sorted(hosts))
            return
        parts = [part for part in re.split(r"[/\\]", folder) if part]
        yield from (os.path.join(root, *parts[start:]) for start in range(len(parts)) for root in self._roots)

    @cached_property
    def _listed(self) -> set[str]:
        return set(self._names)

    @cached_property
    def _paths(self) -> set[tuple[str, str]]:
        """The folded host and path of each document, each source and every folder above them."""
        found: set[tuple[str, str]] = set()
        for place in map(FoldedName.of, (*self._roots, *self._listed)):
            for path in place.path_and_parents():
                if (place.host, path) in found:
                    break
                found.add((place.host, path))
        return found


def stored_settings(scan: Scan) -> Settings:
    """Return the settings of a scan that say who may see and move what."""
    return convert(
        {key: scan.settings[key] for key in ("folders", "review", "wikis", "links") if key in scan.settings}, Settings
    )


def inherited_folders(scans: Iterable[Scan], folders_of: Callable[[FolderSettings], Iterable[str]]) -> tuple[str, ...]:
    """Return the folders that these scans (latest first) name, unless a later scan covered one without naming it."""
    kept: list[str] = []
    covered: list[str] = []
    for scan in scans:
        kept += filterfalse(Area(covered).holds, folders_of(stored_settings(scan).folders))
        covered += scan.sources
    return tuple(dict.fromkeys(kept))
