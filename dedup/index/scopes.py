"""The findings of the last scan, for commands that work without scanning."""

from collections import Counter

from msgspec import to_builtins

from dedup.errors import UsageError
from dedup.index import Index, scans
from dedup.model.findings import Findings
from dedup.settings import Settings
from dedup.sources.names import within


def scope_of(settings: Settings) -> scans.Scope:
    """Return a scan's scope. A URL list is one source, so editing it shows as changes and starts no new history."""
    sources = tuple(sorted({*settings.sources, *filter(None, [settings.urls])}))
    variant = repr((settings.include, settings.exclude, settings.match.across, settings.match.method))
    return scans.Scope(sources, variant)


def settings_as_stored(settings: Settings) -> dict[str, object]:
    return {name: value for name, value in to_builtins(settings).items() if name != "origin"}


def closest_scan(index: Index, scope: scans.Scope) -> scans.StoredScan | None:
    """Return the last scan of these sources: one of the same variant, or else the latest."""
    of_sources = [scan for scan in scans.every(index) if scan.scope.sources == scope.sources]
    return max(of_sources, key=lambda scan: scan.scope == scope, default=None)


def related_scans(index: Index, scope: scans.Scope) -> list[scans.StoredScan]:
    """Return the scans that covered any of these sources, the latest first."""
    return [it for it in scans.every(index) if any(_overlaps(source, it.scope) for source in scope.sources)]


def previous_scans(index: Index, scope: scans.Scope) -> list[scans.StoredScan]:
    """Return the scans whose history this continues: of the same sources, or else the latest to cover each one."""
    if same := closest_scan(index, scope):
        return [same]
    related = sorted(related_scans(index, scope), key=lambda it: it.scope.variant != scope.variant)
    latest = Counter(next((it for it in related if _overlaps(source, it.scope)), None) for source in scope.sources)
    return [stored for stored, _ in latest.most_common() if stored]


def _overlaps(source: str, scope: scans.Scope) -> bool:
    return within(source, scope.sources) or any(within(other, [source]) for other in scope.sources)


def last_scan(index: Index, settings: Settings) -> scans.StoredScan:
    """Return the last scan of the sources in the settings, or else the latest of any."""
    stored = scans.every(index)
    if not stored:
        raise UsageError(f"No scan has finished yet in {index.path.parent}. Run `dedup scan` first.")
    return closest_scan(index, scope_of(settings)) or stored[0]


def last_findings(index: Index, settings: Settings) -> Findings:
    """Return the findings as the last scan left them, without the reviewers' decisions."""
    with index.transaction(writing=False):
        findings = scans.findings_of(index, last_scan(index, settings).scope)
    assert findings
    return findings
