"""The SQLite index: files, texts, features, scans and decisions. All SQL is in this package."""

from dedup.index.connection import Index, has_index, open_index, scan_lock

__all__ = ["Index", "has_index", "open_index", "scan_lock"]
