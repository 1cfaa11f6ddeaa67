"""Typed settings, and loading them from `dedup.toml` and flags."""

from dedup.settings.base import MEGABYTE
from dedup.settings.schema import Folders, Matching, Reading, Review, Reviewer, Settings
from dedup.settings.web import Web

__all__ = ["MEGABYTE", "Folders", "Matching", "Reading", "Review", "Reviewer", "Settings", "Web"]
