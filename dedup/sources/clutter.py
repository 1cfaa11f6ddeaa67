"""Names that are never documents, on a drive or in an archive."""

from __future__ import annotations

IGNORE_MARKER = ".dedup-ignore"

_FOLDERS = frozenset(
    {
        *("$recycle.bin", "recycler", "system volume information", "dfsrprivate"),  # Windows
        *("__macosx", ".appledouble", ".documentrevisions-v100", ".fseventsd", ".spotlight-v100", ".temporaryitems"),
        *(".trash", ".trashes", "lost+found", "#recycle", "@recycle", ".recycle", "@eadir", ".@__thumb"),
        *(".snapshot", ".snapshots", "~snapshot", "#snapshot", "@recently-snapshot", ".zfs"),
        *(".git", ".hg", ".svn", ".dropbox.cache", ".stversions"),
    }
)
_FOLDER_STARTS = (".trash-", "@gmt-")
_FILES = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", ".ds_store", ".localized", "icon\r", ".directory", IGNORE_MARKER}
)
_FILE_STARTS = ("~$", "._", ".~lock.")
_FILE_ENDS = (".lnk", ".url", ".webloc", ".idlk", ".laccdb")


def is_clutter_folder(name: str) -> bool:
    name = name.lower()
    return name in _FOLDERS or name.startswith(_FOLDER_STARTS)


def is_clutter_file(name: str) -> bool:
    name = name.lower()
    if name.endswith((".tmp", ".part")) and name.startswith(("~", ".dedup-")):
        return True  # Office's files while it saves, and ours
    return name in _FILES or name.startswith(_FILE_STARTS) or name.endswith(_FILE_ENDS)
