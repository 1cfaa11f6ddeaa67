"""The `[web]` settings."""

from __future__ import annotations

from dedup.settings.base import Count, Section


class Web(Section, frozen=True):
    crawl: bool = False
    min_words: Count = 150
