"""Files that are needed where they lie, whatever they are copies of."""

import os
from collections.abc import Collection, Sequence

from dedup.findings.identity import named_pair
from dedup.findings.name_signs import signs_in
from dedup.findings.roles import Casting
from dedup.model.documents import Document
from dedup.model.roles import REMOVALS, Role
from dedup.sources.names import last_part, parent

# Any other file may be one that a program looks for in its folder: a font, a setting, a style sheet.
_DOCUMENT_ENDINGS = frozenset(
    [
        "doc",
        "docx",
        "docm",
        "dot",
        "dotx",
        "dotm",
        "rtf",
        "odt",
        "ott",
        "wpd",
        "pages",
        "pdf",
        "xps",
        "htm",
        "html",
        "xhtml",
        "mht",
        "mhtml",
        "eml",
        "msg",
        "idml",
        "icml",
        "indd",
        "txt",
        "text",
        "md",
        "markdown",
        "epub",
        "ppt",
        "pptx",
        "pptm",
        "pps",
        "ppsx",
        "potx",
        "odp",
        "key",
        "xls",
        "xlsx",
        "xlsm",
        "xlsb",
        "xltx",
        "ods",
        "numbers",
        "csv",
        "tsv",
        "pub",
        "vsd",
        "vsdx",
        "one",
        "odg",
        "zip",
        "7z",
        "rar",
    ]
)
_OF_THEIR_FOLDER = frozenset(
    ["readme", "license", "licence", "copying", "notice", "authors", "contributing", "changelog", "index"]
)


def as_part_if_needed(
    casting: Casting, documents: Sequence[Document], bundled: Collection[int], linked: Collection[int]
) -> Casting:
    at, is_removal = casting.document, casting.role.advice in REMOVALS
    if at in bundled:
        why = "inside a bundle"
    elif is_removal and at in linked:
        why = "another file links to it"
    elif is_removal and _belongs_to_folder(documents[at], documents[casting.other]):
        why = "its folder may need it"
    else:
        return casting
    return casting._replace(role=Role.PART, evidence=f"{why}; otherwise {casting.role}: {casting.evidence}")


def _belongs_to_folder(copy: Document, kept: Document) -> bool:
    """Tell whether a file is no document of its own, and no stray copy by its name or place either."""
    stem, ending = os.path.splitext(last_part(copy.name).lower())
    is_document = ending[1:] in _DOCUMENT_ENDINGS or (not ending and bool(copy.text_hash))
    is_document &= stem not in _OF_THEIR_FOLDER or copy.format not in ("txt", "md", "html")
    if not copy.is_loose_file or is_document or parent(copy.name) == parent(kept.name):
        return False
    own = named_pair(copy, kept)[0]
    signs = signs_in(own.folders, own.stem)
    return not (signs.copy or (signs.old and not signs_in(named_pair(copy, kept)[1].folders).old))
