"""Holding the restricted and master folders against what is scanned, before any command relies on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec import convert
from msgspec.structs import replace

from dedup.areas import Area
from dedup.index import Index, scans
from dedup.model.findings import Findings, Scan
from dedup.settings import Folders, Settings
from dedup.settings.folders import Scanned
from dedup.stages.stored import related_scans
from dedup.visibility import Policy, with_restrictions_of


def checked_policy(index: Index, settings: Settings, findings: Findings) -> Policy:
    """For a command that works on a stored scan."""
    policy = Policy(settings, findings.scan)
    check_folders(policy, settings, Scanned.of(findings, unseen_places(index, settings, findings.scan.sources)))
    return policy


def check_folders(
    policy: Policy, settings: Settings, scanned: Scanned, among: Callable[[str], bool] = bool
) -> list[str]:
    """Mistyped or renamed, a restricted folder would be published, and a master folder would lose its protection."""
    return policy.check(scanned, among) + scanned.check("master", [*filter(among, settings.folders.master)])


def unseen_places(index: Index, settings: Settings, sources: Sequence[str]) -> list[str]:
    """Where a folder may lie without this scan knowing of it."""
    scanned = Area(sources)
    others = (source for stored in scans.every(index) for source in stored.scope.sources)
    apart = (it for it in others if not scanned.holds(it) and not any(map(Area([it]).holds, sources)))
    return [*settings.folders.always_denied, *apart]


def master_folders(settings: Settings, *stored: Scan) -> list[Area]:
    """The best first. Those of the scans count too, so that forgetting --config lifts no protection."""
    links = {link: target for scan in stored for link, target in scan.links.items()}
    return [Area.of([folder], links) for folder in dict.fromkeys((*settings.folders.master, *_masters_of(stored)))]


def with_earlier_protection(index: Index, settings: Settings, scope: scans.Scope) -> Settings:
    """A scan that is started without settings keeps the restricted and master folders of the last one."""
    if settings.configured:
        return settings
    earlier = [scan for stored in related_scans(index, scope) if (scan := scans.scan_of(index, stored.scope))]
    settings = with_restrictions_of(settings, earlier)
    return replace(settings, folders=replace(settings.folders, master=_masters_of(earlier)))


def _masters_of(stored: Sequence[Scan]) -> tuple[str, ...]:
    folders = (convert(scan.settings.get("folders", {}), Folders) for scan in stored)
    return tuple(dict.fromkeys(folder for it in folders for folder in it.master))
