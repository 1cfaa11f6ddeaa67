"""Web sites as a `Source`. Every scan imports this module, so the HTTP libraries are imported on use."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from dedup.index import Index
from dedup.settings import Settings
from dedup.sources.drive.disk import open_entry, restat  # a page is read from its download
from dedup.sources.names import escaped_url, is_url
from dedup.sources.protocol import Listing

__all__ = ["check", "forget", "link", "list_entries", "open_entry", "restat", "seeds_of"]


def check(roots: Sequence[str], settings: Settings) -> None:
    seeds_of(settings)


def list_entries(roots: Sequence[str], settings: Settings, skip: Sequence[str] = ()) -> Listing:
    if not (seeds := seeds_of(settings)):
        return Listing([])
    from dedup.sources.web.pages import crawl_sites

    return Listing([], crawl=partial(crawl_sites, seeds, settings))


def link(name: str, links: Mapping[str, str]) -> str:
    return escaped_url(name)


def forget(index: Index, places: Sequence[str]) -> None:
    from dedup.sources.web.stored_visits import forget_deleted

    forget_deleted(index, places)


def seeds_of(settings: Settings) -> list[str]:
    """Return the URLs among the sources and in the file of URLs. Raises UsageError for a wrong one."""
    seeds = [source for source in settings.sources if is_url(source)]
    if seeds or settings.urls:
        from dedup.sources.web.seeds import check_seed, read_url_file

        seeds += read_url_file(Path(settings.urls)) if settings.urls else []
        for seed in seeds:
            check_seed(seed)
    return seeds
