"""Checks that the restricted and master folders match what is scanned, before any command relies on them."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from dedup.index import Index, scans
from dedup.index.scopes import related_scans
from dedup.model.documents import MEMBER_SEPARATOR, Document
from dedup.model.findings import Findings, Scan
from dedup.settings import Settings
from dedup.sources.areas import Area
from dedup.sources.coverage import ScanCoverage, inherited_folders, stored_settings
from dedup.sources.table import source_type_of
from dedup.visibility import Policy, with_restrictions_of


def checked_policy(index: Index, settings: Settings, findings: Findings) -> Policy:
    """Check the folders against a stored scan, and return its visibility policy."""
    check_folders(index, settings, findings.scan, names_of(findings.documents))
    return Policy(settings, findings.scan)


def check_folders(
    index: Index, settings: Settings, scan: Scan, names: Iterable[str], among: Callable[[str], bool] = bool
) -> list[str]:
    """Check the restricted and master folders against the scanned names: mistyped or renamed, they protect nothing.

    Raises UsageError, or returns notices for the owner. `among` picks the folders that can be judged by these names.
    """
    others = [*settings.origin.sources, *(source for it in scans.every(index) for source in it.scope.sources)]
    denied = [*settings.folders.always_denied, *stored_settings(scan).folders.always_denied]
    scanned = ScanCoverage(scan, names, denied, others, settings.origin.file)
    masters = [*filter(among, settings.folders.master)]
    return Policy(settings, scan).check(scanned, among) + scanned.check("master", masters)


def names_of(documents: Iterable[Document]) -> Iterator[str]:
    return (name for document in documents for name in (document.name, document.link) if name)


def master_folders(settings: Settings, *stored: Scan) -> list[Area]:
    """List the master folders, best first. Those of stored scans count too, in case --config was forgotten."""
    links = {link: target for scan in stored for link, target in scan.links.items()}
    folders = (folder for it in (settings, *map(stored_settings, stored)) for folder in it.folders.master)
    return [Area.of([folder], links) for folder in dict.fromkeys(folders)]


def with_earlier_protection(index: Index, settings: Settings, scope: scans.Scope) -> Settings:
    """Add the restricted and master folders of earlier scans to settings that do not state their own."""
    if not settings.origin.unstated:
        return settings
    earlier = [scan for stored in related_scans(index, scope) if (scan := scans.scan_of(index, stored.scope))]
    if "master" in settings.origin.unstated:
        masters = inherited_folders(earlier, lambda folders: folders.master)
        settings = replace(settings, folders=replace(settings.folders, master=masters))
    return with_restrictions_of(settings, earlier)


def is_plain_folder(folder: str) -> bool:
    """Tell whether a listing of files can show this folder. One in an archive or on a site shows only once read."""
    return source_type_of(folder).is_local and MEMBER_SEPARATOR not in folder
