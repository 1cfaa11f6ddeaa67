"""What a document's name and folders say about it: archived, personal, a draft, a copy, or final."""

import os
import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from dedup.model.documents import Document
from dedup.text.words import letter_runs

_WORDS_OF_SIGN = {
    "old": "archive archives archived archiv archivo archief archiwum архив old alt ancien backup backups bak obsolete "
    "superseded deprecated outdated retired veraltet sicherung trash previous",
    "personal": "personal private privat persönlich perso desktop downloads temp tmp scratch",
    "draft": "draft drafts wip entwurf entwürfe brouillon brouillons borrador bozza rascunho utkast szkic черновик "
    "草稿 下書き",
    "copy": "copy copies kopie copie copia cópia kopia копия 副本 コピー duplicate",
    "final": "final finale approved published released signed freigegeben définitif definitivo",
}
_SIGN_OF_WORD = {word: sign for sign, words in _WORDS_OF_SIGN.items() for word in words.split()}
_FILLERS = frozenset(
    ["v", "version", "versions", "versionen", "files", "docs", "documents", "folder", "folders", "stuff"]
)
_SUBJECTS = frozenset(["archive", "archives", "backup", "backups", "trash"])  # "Data backup.docx" is no backup
_PHRASE_END = re.compile(r"[/_,.()\[\]–-]")
_INNER_CAPITAL = re.compile(r"(?=[A-Z])(?<=[a-z])")
_NUMBERED_COPY = re.compile(r"\(\d\d?\)$")
_HOME = re.compile(r"(?:^|/)(?:(?:users|homes?|benutzer)/|my documents)", re.IGNORECASE)


class NameSigns(NamedTuple):
    old: bool = False
    personal: bool = False
    draft: bool = False
    copy: bool = False
    final: bool = False


def signs_of(document: Document) -> NameSigns:
    """Read the signs in a path, from the source's own name down: a share mounted under /home is not personal."""
    folder, _, name = document.name.replace(os.sep, "/").rpartition("/")
    stem = document.title if document.page else name.rpartition(".")[0] or name
    signs = _signs(stem, _SUBJECTS) - {"personal"}
    if _NUMBERED_COPY.search(stem):
        signs.add("copy")
    return NameSigns(**dict.fromkeys(signs | _signs_of_folder(folder, document.source), True))


def _signs(name: str, subjects: Collection[str] = ()) -> set[str]:
    """Find the signs in a name. Most count only at a phrase's end: "Policy old" is old, "Old Town guide" is not."""
    signs = set()
    name = normalize("NFC", _INNER_CAPITAL.sub(" ", name).lower().replace("copy of", "copy,"))
    for phrase in _PHRASE_END.split(name):
        words = [word for word in letter_runs(phrase) if word not in _FILLERS]
        for word in _SIGN_OF_WORD.keys() & words:
            ends_phrase = word == words[-1] and (len(words) == 1 or word not in subjects)
            if ends_phrase or _SIGN_OF_WORD[word] in ("draft", "final"):
                signs.add(_SIGN_OF_WORD[word])
    return signs


@lru_cache(maxsize=10_000)
def _signs_of_folder(folder: str, source: str) -> frozenset[str]:
    folder = folder[len(os.path.dirname(source.rstrip("/"))) :]
    return frozenset(_signs(folder) | ({"personal"} if _HOME.search(folder) else set()))
