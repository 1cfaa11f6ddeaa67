"""Typed settings, and loading them from `dedup.toml` and flags."""

from dedup.settings.base import MEGABYTE
from dedup.settings.schema import MatchSettings, ReadSettings, Reviewer, ReviewSettings, Settings
from dedup.settings.web import WebSettings

__all__ = ["MEGABYTE", "MatchSettings", "ReadSettings", "ReviewSettings", "Reviewer", "Settings", "WebSettings"]
