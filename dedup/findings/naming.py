"""What a document's name and folders say about it: archived, personal, a draft, a copy, or final."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from typing import NamedTuple

from dedup.model.documents import Document


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])", re.IGNORECASE)


_OLD = _any_word(
    "archives?|archived|archiv|archivo|archief|archiwum|архив|old|alt|ancien|backups?|bak|obsolete|superseded"
    "|deprecated|outdated|retired|veraltet|sicherung|trash|previous versions?"
)
_PERSONAL = _any_word("personal|private|privat|persönlich|perso|my documents|desktop|downloads|te?mp|scratch")
_HOMES = re.compile(r"(?:^|/)(?:users|homes?|people|benutzer)/", re.IGNORECASE)
_DRAFT = _any_word("drafts?|wip|entwurf|entwürfe|brouillons?|borrador|bozza|rascunho|utkast|szkic|черновик|草稿|下書き")
_COPY = _any_word(r"copy|copies|kopie|copie|copia|cópia|kopia|копия|副本|コピー|duplicate|\(\d\d?\)$")
_FINAL = _any_word("final|finale|approved|published|released|signed|freigegeben|définitif|definitivo")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Naming(NamedTuple):
    old: bool
    personal: bool
    draft: bool
    copy: bool
    final: bool


NEUTRAL = Naming(False, False, False, False, False)


def naming_of(document: Document) -> Naming:
    """Only the source's own name and what lies below it count: a share mounted under /home is not personal."""
    above_source = len(os.path.dirname(document.source.rstrip("/")))
    folder, _, name = document.name[above_source:].replace(os.sep, "/").rpartition("/")
    stem = _INNER_CAPITAL.sub(" ", document.title if document.page else os.path.splitext(name)[0])
    of_folder = _of_folder(folder)
    return Naming(
        old=of_folder.old or bool(_OLD.search(stem)),
        personal=of_folder.personal,
        draft=of_folder.draft or bool(_DRAFT.search(stem)),
        copy=of_folder.copy or bool(_COPY.search(stem)),
        final=of_folder.final or bool(_FINAL.search(stem)),
    )


@lru_cache(maxsize=4096)
def _of_folder(folder: str) -> Naming:
    return Naming(
        old=bool(_OLD.search(folder)),
        personal=bool(_PERSONAL.search(folder) or _HOMES.search(folder)),
        draft=bool(_DRAFT.search(folder)),
        copy=bool(_COPY.search(folder)),
        final=bool(_FINAL.search(folder)),
    )
