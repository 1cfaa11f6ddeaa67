"""Find duplicate and near-duplicate documents: `scan`, `check` and `compare`."""

from dedup.api import ScanResult, check, compare, scan
from dedup.errors import DedupError
from dedup.version import __version__

__all__ = ["DedupError", "ScanResult", "__version__", "check", "compare", "scan"]
