"""Names that are never documents, on a drive or in an archive."""

IGNORE_MARKER = ".dedup-ignore"
VERSION_CONTROL = (".git", ".hg", ".svn")

_FOLDERS = {
    *("$recycle.bin", "recycler", "system volume information", "dfsrprivate"),  # Windows
    *("__macosx", ".appledouble", ".documentrevisions-v100", ".fseventsd", ".spotlight-v100", ".temporaryitems"),
    *(".trash", ".trashes", "lost+found", "#recycle", "@recycle", ".recycle", "@eadir", ".@__thumb"),
    *(".snapshot", ".snapshots", "~snapshot", "#snapshot", "@recently-snapshot", ".zfs"),
    *VERSION_CONTROL,
    *(".dropbox.cache", ".stversions"),
}
_FOLDER_PREFIXES = (".trash-", "@gmt-")
_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", ".ds_store", ".localized", "icon\r", ".directory", IGNORE_MARKER}
_LOCK_PREFIXES = ("~$", "._", ".~lock.")
_SUFFIXES = {".lnk", ".url", ".webloc", ".idlk", ".laccdb"}  # shortcuts, and the locks of InDesign and Access


def is_clutter_folder(name: str) -> bool:
    name = name.lower()
    return name in _FOLDERS or name.startswith(_FOLDER_PREFIXES)


def is_clutter_file(name: str) -> bool:
    name = name.lower()
    if name in _FILES or name[name.rfind(".") :] in _SUFFIXES:
        return True
    if name[0] not in "~.":
        return False
    is_being_written = name.startswith(("~", ".dedup-")) and name.endswith((".tmp", ".part"))
    return is_being_written or name.startswith(_LOCK_PREFIXES)
