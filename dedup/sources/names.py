"""Taking the names of documents apart, and comparing them, whichever source they belong to."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from dedup.model.documents import MEMBER_SEPARATOR, possible_paths

_UNSAFE_IN_URL = re.compile('[\x00-\x20"<>\x7f\ufffe\uffff\ud800-\udfff]')
_DEFAULT_PORT = re.compile(r"^(?:(http://[^/]*):80|(https://[^/]*):443)(?=/|$)")


def within(name: str, places: Iterable[str]) -> bool:
    """Tell whether this document, folder or URL is one of the places, or inside one.

    Letter case counts only where it must. It does not in URLs, since many servers ignore it.
    """
    fold, boundaries = (_fold_url, "/?;#") if is_url(name) else (os.path.normcase, "/" + os.sep)
    name = fold(name)
    for place in places:
        place = fold(place).rstrip("/" + os.sep)
        if name.startswith(place):
            rest = name[len(place) :]
            if not rest or rest[0] in boundaries or rest.startswith(fold(MEMBER_SEPARATOR)):
                return True
    return False


def _fold_url(url: str) -> str:
    return _DEFAULT_PORT.sub(r"\1\2", unquote(url).lower())


def last_part(name: str) -> str:
    return os.path.basename(name.rstrip("/")) or name


def parent(name: str) -> str:
    return name[: max(name.rfind("/"), name.rfind(os.sep), 0)]


def is_url(name: str) -> bool:
    return name[:8].lower().startswith(("http://", "https://"))


def escaped_url(url: str) -> str:
    """Escape the characters that would end a link, and leave the rest as the site spells it."""
    return _UNSAFE_IN_URL.sub(percent_escape, url)


def percent_escape(match: re.Match[str]) -> str:
    return quote(os.fsencode(match[0]), safe="")


def file_of(name: str) -> str:
    """Return the path of the file that holds a member, or else the name itself.

    It looks at the disk, as a folder's name can end in "!" too.
    """
    return next((path for path in possible_paths(name)[:-1] if not os.path.isdir(path + "!")), name)
