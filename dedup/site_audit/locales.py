"""The language and country that a URL is meant for."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit


def _codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LANGUAGES = _codes(
    "ar bg bn ca cs cy da de el en es et eu fa fi fr ga gl he hi hr hu id is it ja ko lt lv mk ms mt nb nl nn no pl pt"
    " ro ru sk sl sq sr sv sw ta th tr uk ur vi zh"
)
_COUNTRIES = _codes(
    "ae ar at au bd be bg br ca ch cl cn co cy cz de dk ee eg es fi fr gb gr hk hr hu id ie il in is it jp ke kr lt lu"
    " lv ma mt mx my ng nl no nz pe ph pk pl pt ro rs ru sa se sg si sk th tr tw ua uk us vn za"
)
# On an intranet /hr/ and /it/ are departments. These count only where the page's own language agrees.
_ALSO_WORDS = _codes("ar co cs fa ga gl hr id il in is it ma ms mt my no pe ph sa sq sr sw ta")
_TAG = re.compile(r"([a-z]{2})(?:[-_](hans|hant))?(?:[-_]([a-z]{2}))?", re.IGNORECASE)
_PARAMETER = re.compile(r"(?:^|&)(?:lang|language|locale|hl)=([\w-]+)", re.IGNORECASE)
_MARKED_SEGMENTS = 2  # as in /de/page, /docs/de/page and /ch/de/page


class Locale(NamedTuple):
    code: str  # for hreflang; empty where the URL names neither a language nor a country
    rest: str  # the path and parameters without the part that names them


def locale_of(url: str, declared: str, detected: str) -> Locale:
    """Read a URL's locale. `declared` is the page's `lang` attribute, and `detected` the language of its text."""
    parts = urlsplit(url)
    own_language, own_country = _split_tag(declared)
    own_language = own_language or detected
    labels, segments = (parts.hostname or "").split("."), parts.path.split("/")
    language, country = "", labels[-1] if labels[-1] in _COUNTRIES - {"co"} else ""
    markers = [*labels[:1] * (len(labels) > 2), *segments[1 : _MARKED_SEGMENTS + 1], *_PARAMETER.findall(parts.query)]
    for at, marker in enumerate(markers):
        next_marker = markers[at + 1] if at + 1 < len(markers) else ""
        said_language, said_country = _read_marker(marker, next_marker, own_language, own_country)
        if (said_language or said_country) and marker in segments:
            segments.remove(marker)
        language, country = said_language or language, said_country or country
    rest = "/".join(segments).rstrip("/") + "?" + _PARAMETER.sub("", parts.query).lstrip("&")
    if not (language or country):
        return Locale("", rest)
    country = country or (own_country if language == own_language else "")
    return Locale(_code(language or own_language or "en", country), rest)


def declared_code(tag: str) -> str:
    """Return a `lang` or hreflang value in the usual spelling, such as `en-GB`."""
    language, country = _split_tag(tag)
    return _code(language, country) if language else tag.lower()


def _read_marker(marker: str, next_marker: str, own_language: str, own_country: str) -> tuple[str, str]:
    """Read a part of a URL as a language and a country. /ca/ and /uk/ may be either: the page's language decides."""
    language, country = _split_tag(marker)
    if len(marker) > 2:
        is_known = language[:2] in _LANGUAGES and (country in _COUNTRIES or not country)
        return (language, country) if is_known else ("", "")
    if language and language == own_language and next_marker.lower() not in _LANGUAGES - _ALSO_WORDS:
        return language, ""
    if language in _ALSO_WORDS and language != own_country:
        return "", ""
    prefers_country = language in ("ca", "uk", own_country) or next_marker.lower() in _LANGUAGES
    if language in _COUNTRIES and (prefers_country or language not in _LANGUAGES):
        return "", language
    return (language, "") if language in _LANGUAGES else ("", "")


def _split_tag(tag: str) -> tuple[str, str]:
    match = _TAG.fullmatch(tag)
    if match is None:
        return "", ""
    return match[1].lower() + (f"-{match[2].title()}" if match[2] else ""), (match[3] or "").lower()


def _code(language: str, country: str) -> str:
    return f"{language}-{'GB' if country == 'uk' else country.upper()}" if country else language
