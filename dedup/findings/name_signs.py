"""What a document's name and folders say about it: retired, personal, a draft, a copy, or official."""

import os
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from dedup.model.documents import Document
from dedup.text.words import letter_runs

_WORDS_OF_SIGN = {
    "old": "archive archives archived archiv archivo archief archiwum архив old older alt ancien anciens antiguo oud "
    "backup backups bak obsolete superseded deprecated outdated retired withdrawn legacy veraltet sicherung trash "
    "previous attic ancienne anciennes 旧 旧版",
    "personal": "personal private privat persönlich perso desktop downloads temp tmp scratch",
    "draft": "draft drafts wip proposed unapproved rejected redline sandbox entwurf entwürfe brouillon brouillons "
    "borrador bozza rascunho utkast szkic черновик 草稿 下書き",
    "copy": "copy copies kopie copie copia cópia kopia копия 副本 コピー duplicate",
    "final": "final finale approved published release released signed official current live master freigegeben "
    "aktuell définitif definitivo",
}
_SIGN_OF_WORD = {word: sign for sign, words in _WORDS_OF_SIGN.items() for word in words.split()}
_FILLERS = frozenset(
    ["v", "version", "versions", "versionen", "files", "docs", "documents", "folder", "folders", "stuff"]
)
_SUBJECTS = frozenset(["archive", "archives", "backup", "backups", "trash", "legacy"])  # "Data backup.docx" is none
_ANYWHERE = frozenset(
    [*_WORDS_OF_SIGN["draft"].split(), "final", "approved", "official", "obsolete", "superseded", "outdated"]
) - {"proposed", "rejected", "sandbox"}
_LEADING = frozenset(["archived", "deprecated"])
_SAY_NOTHING = frozenset(["new", "latest", "updated", "revised", "edited", "clean", "neu"])
_TELLING = _SAY_NOTHING.union(_SIGN_OF_WORD)
_PHRASE_END = re.compile(r"[/_,.()\[\]–-]")
_INNER_CAPITAL = re.compile(r"(?=[A-Z])(?<=[a-z])")
_COPY_OF = re.compile(r"\b(copy|backup|archive|kopie|sicherung|copie|copia) (?:\(\d+\) )?(?:of|von|de)\b")
_PHRASES = {
    "draft": re.compile(
        r"\b(?:(?:for|in|under|pending)[ _-](?:review|approval|comments?)|not[ _-]approved|work[ _-]in[ _-]progress)\b"
    ),
    "obsolete": re.compile(r"\b(?:do not|don'?t)[ _-]use\b"),
}
_NUMBERED_COPY = re.compile(r"\(\d\d?\)$|(?<=copy) \d\d?$|\([^()]*conflicted copy[^()]*\)")
_HOME = re.compile(r"(?:^|/)(?:(?:users|homes?|benutzer)/|my documents)", re.IGNORECASE)


class NameSigns(NamedTuple):
    old: bool = False
    personal: bool = False
    draft: bool = False
    copy: bool = False
    final: bool = False


_NO_SIGNS = NameSigns()


class Place(NamedTuple):
    folders: tuple[str, ...]  # from the source's own name down: a share mounted under /home is not personal
    stem: str  # the file's name without its ending, or a wiki page's title


def place_of(document: Document) -> Place:
    folder, _, name = document.name.replace(os.sep, "/").rstrip("/").rpartition("/")
    stem = document.title if document.page and document.title else name.rpartition(".")[0] or name
    return Place(_folders(folder, document.source), stem)


def signs_of(document: Document) -> NameSigns:
    """Read the signs in a path. On a site, "archive" or "people" in an address says nothing against a page."""
    return NameSigns() if document.source_type.is_site else signs_in(*place_of(document))


def signs_in(folders: tuple[str, ...], stem: str = "") -> NameSigns:
    signs = _signs_of_stem(stem) | _signs_of_folders(folders)
    return NameSigns(**dict.fromkeys(signs, True)) if signs else _NO_SIGNS


def without_signs(name: str) -> str:
    """Take out of a name in lower case the words that say nothing of which document it is."""
    name = _COPY_OF.sub("", _NUMBERED_COPY.sub("", _with_single_words(name)))
    for word in _TELLING.intersection(letter_runs(name)) - {"rejected"}:  # which is a claim's outcome too
        is_sign = _SIGN_OF_WORD.get(word, "personal") != "personal" and word not in _SUBJECTS
        if is_sign or word in _SAY_NOTHING or (word in _SUBJECTS and word in _ending_words(name, _SUBJECTS)):
            name = re.sub(rf"(?<![^\W\d_]){word}(?![^\W\d_])", " ", name)
    return name


def _with_single_words(name: str) -> str:
    for word, phrase in _PHRASES.items():
        name = phrase.sub(word, name)
    return name


def _phrases(name: str) -> list[list[str]]:
    return [[word for word in letter_runs(phrase) if word not in _FILLERS] for phrase in _PHRASE_END.split(name)]


def _ending_words(name: str, subjects: Collection[str]) -> Iterable[str]:
    return (words[-1] for words in _phrases(name) if words and (len(words) == 1 or words[-1] not in subjects))


def _signs(name: str, subjects: Collection[str], leading: Collection[str]) -> set[str]:
    """Find the signs in a name. Most count only at a phrase's end: "Policy old" is old, "Old Town guide" is not."""
    name = _COPY_OF.sub(r"\1,", _with_single_words(normalize("NFC", _INNER_CAPITAL.sub(" ", name).lower())))
    if _TELLING.isdisjoint(letter_runs(name)):
        return {"copy"} if _NUMBERED_COPY.search(name) else set()
    inner = (it for words in _phrases(name) for it in words if it in _ANYWHERE or (it == words[0] and it in leading))
    found = {_SIGN_OF_WORD[word] for word in (*_ending_words(name, subjects), *inner) if word in _SIGN_OF_WORD}
    return found | ({"copy"} if _NUMBERED_COPY.search(name) else set())


@lru_cache(maxsize=50_000)
def _signs_of_stem(stem: str) -> frozenset[str]:
    return frozenset(_signs(stem, _SUBJECTS, _LEADING) - {"personal"})


@lru_cache(maxsize=10_000)
def _signs_of_folders(folders: tuple[str, ...]) -> frozenset[str]:
    signs = {sign for folder in folders for sign in _signs(folder, (), _LEADING)}
    return frozenset(signs | ({"personal"} if _HOME.search("/".join(folders)) else set()))


@lru_cache(maxsize=10_000)
def _folders(folder: str, source: str) -> tuple[str, ...]:
    below = folder[len(os.path.dirname(source.rstrip("/"))) :]
    return tuple(name.removesuffix("!") for name in below.split("/") if name)
