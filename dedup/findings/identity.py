"""Whether two alike files are one document, or two documents on one form."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from dedup.extract.formats import format_named
from dedup.findings.editing_history import Descent, descent
from dedup.findings.name_signs import Place, place_of
from dedup.findings.name_words import GENERIC, MAINTAINED, NUMBERED, PERIODIC, TEMPLATES
from dedup.findings.version_marks import VersionMarks, marks_in
from dedup.model.documents import Document, Kind
from dedup.model.resemblance import Resemblance, TextSide
from dedup.text.dates import MONTH_NAME
from dedup.text.word_sets import short_hash, unpacked_words

ANOTHER_NAME = "another name"
_SERIAL_DIGITS = 3
_MONTH = re.compile(MONTH_NAME)


class Identity(NamedTuple):
    is_same: bool | None  # None where nothing tells
    reason: str = ""
    has_one_name: bool = False  # then a version label or a retired folder outweighs another title


class Named(NamedTuple):
    """One of two documents: its marks, and the folders that the other one is not in."""

    marks: VersionMarks
    stem: str
    folders: tuple[str, ...]
    all_folders: tuple[str, ...]


def named_pair(a: Document, b: Document) -> tuple[Named, Named]:
    def named(own: Place, other: Place) -> Named:
        return Named(
            marks_in(own.stem), own.stem, tuple(it for it in own.folders if it not in other.folders), own.folders
        )

    first, second = place_of(a), place_of(b)
    return named(first, second), named(second, first)


def identity_of(a: Document, b: Document, texts: Resemblance | None) -> Identity:
    one, other = named_pair(a, b)
    sides = (texts.a, texts.b) if texts else (TextSide(0), TextSide(0))
    if sides[0].number and sides[1].number:
        is_same = sides[0].number == sides[1].number
        if not is_same or not _told_apart(one, other, sides):
            return Identity(is_same, "the same document number" if is_same else "another document number")
    if _is_template(one) != _is_template(other):
        return Identity(False, "a template, and a document made from it")
    if reason := _told_apart(one, other, sides):
        return Identity(False, reason)
    if texts and texts.other_parties and is_one_of_many(one.stem):
        return Identity(False, "the same form with other parties")
    if _are_in_numbered_folders(one, other):
        return Identity(False, "in the folder of another case or period")
    if _are_periods(one, other, sides[0].title) or (_name_dates(one, other) and not (texts and texts.is_rewritten)):
        return Identity(False, "named for another date")
    has_one_name = one.marks.name == other.marks.name and is_meaningful(one.marks.words)
    titles = [_title_words(document, side) for document, side in zip((a, b), sides, strict=True)]
    has_own_title = list(map(_has_own_word, titles, sides))
    if all(has_own_title):
        # A bare number, as in "SOP 4.1" and "SOP 4.2", does not outweigh that.
        is_bare = one.marks.version != other.marks.version and not (one.marks.is_labelled or other.marks.is_labelled)
        return Identity(False, "another title", has_one_name and not is_bare)
    shorter, longer = sorted(titles, key=len)
    if has_one_name:  # but "Travel policy" and "Travel policy Berlin" may be a model and its variant
        return Identity(None if shorter < longer and any(has_own_title) else True, "the same name", True)
    has_one_title = bool(shorter) and shorter <= longer and not any(has_own_title)
    excused = longer if has_one_title else set()
    if _names_contradict(one.marks, other.marks, excused) and not _is_review_copy(a, one, b, other):
        return Identity(False, ANOTHER_NAME)
    if has_one_title:
        return Identity(True, "the same title")
    if descent(a, b) in (Descent.EARLIER, Descent.LATER) and not any(has_own_title):
        return Identity(True, "shared editing history")
    return Identity(None)


def _title_words(document: Document, side: TextSide) -> set[bytes]:
    """Return those of a text's first line. A page's title is outside its text; an office file's is often a leftover."""
    is_page = document.kind is Kind.PAGE or format_named(document.format).medium == "web"
    stated = _hashes(marks_in(document.title).words) if is_page else set()
    first_line = unpacked_words(side.title)
    return stated if stated and not (first_line and first_line <= stated) else first_line


def is_one_of_many(stem: str) -> bool:
    """Tell whether a name is that of a contract, a report or the like, of which there are many on one form."""
    words = marks_in(stem).words
    return bool(words) and not PERIODIC.isdisjoint(words) and MAINTAINED.isdisjoint(words)


def is_maintained(stem: str, title: bytes) -> bool:
    """Tell whether a name or title is that of a document which is kept up to date, such as a policy."""
    words = marks_in(stem).words
    in_title = not unpacked_words(title).isdisjoint(map(short_hash, MAINTAINED))
    return PERIODIC.isdisjoint(words) and (in_title or not MAINTAINED.isdisjoint(words))


def dates_in_names(one: Named, other: Named) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """Return the dates in the two names or else in their folders, if both have one and they differ."""
    is_serial = len(one.marks.date) == 1 and one.marks.words and not is_meaningful(one.marks.words)  # "Scan 2041"
    for first, second in [(one.marks, other.marks)] * (not is_serial) + folder_counterparts(one, other):
        length = min(len(first.date), len(second.date))
        if first.date[:length] != second.date[:length]:
            return first.date, second.date
    return None


def folder_counterparts(one: Named, other: Named) -> list[tuple[VersionMarks, VersionMarks]]:
    """Pair the folders of two documents that differ in their marks only, as `Guide 1.0` and `Guide 2.0` do."""
    theirs = {marks.words: marks for marks in map(marks_in, other.folders)}
    return [(marks, theirs[marks.words]) for marks in map(marks_in, one.folders) if marks.words in theirs]


def _is_template(named: Named) -> bool:
    words = {word for name in (named.stem, *named.all_folders) for word in marks_in(name).words}
    return not TEMPLATES.isdisjoint(words)


def _are_in_numbered_folders(one: Named, other: Named) -> bool:
    """Tell whether two folders differ only in a serial number or a period, as `Claim 1041` and `Claim 1042` do."""
    ours, theirs = (set(map(_without_serial, named.folders)) for named in (one, other))
    return bool(ours & theirs - {None})


@lru_cache(maxsize=10_000)
def _without_serial(folder: str) -> tuple[str, ...] | None:
    words = marks_in(folder).words
    shortest = _SERIAL_DIGITS if NUMBERED.isdisjoint(words) else 1
    has_serial = any((word.isdecimal() and len(word) >= shortest) or _MONTH.fullmatch(word) for word in words)
    return tuple(word for word in words if not (word.isdecimal() or _MONTH.fullmatch(word))) if has_serial else None


def _name_dates(one: Named, other: Named) -> bool:
    return dates_in_names(one, other) is not None and not (one.marks.version and other.marks.version)


def _are_periods(one: Named, other: Named, title: bytes) -> bool:
    """Tell whether the dates in two names are those of events or periods, and not of versions."""
    if is_maintained(one.stem, title):
        return False
    is_periodic = not PERIODIC.isdisjoint(one.marks.words)
    if dates := dates_in_names(one, other):
        return is_periodic or not is_meaningful(one.marks.words) or min(map(len, dates)) < 3
    return is_periodic and len(one.marks.date + other.marks.date) in (1, 2) and one.marks.date != other.marks.date


def _told_apart(one: Named, other: Named, sides: tuple[TextSide, TextSide]) -> str:
    """Say how each text bears out its own name or folder, as a party's contract does. Or return nothing."""
    both = list(zip((one, other), (other, one), sides, strict=True))
    if any(_has_own_word(_hashes({*it.marks.words} - {*rest.marks.words} - GENERIC), side) for it, rest, side in both):
        return "its name and text are of another party or subject"
    in_folders = (_hashes(word for folder in it.folders for word in marks_in(folder).words) for it in (one, other))
    return "its folder and text are of another party or subject" if all(map(_has_own_word, in_folders, sides)) else ""


def _names_contradict(one: VersionMarks, other: VersionMarks, title: set[bytes]) -> bool:
    """Tell whether a name has a word that neither the other name nor their common title accounts for."""
    both = (one.words, other.words), (other.words, one.words)
    if not (title or (is_meaningful(one.words) and is_meaningful(other.words))):
        return False
    return any(is_meaningful(own) and _hashes({*own} - {*rest} - GENERIC) - title for own, rest in both)


def _is_review_copy(a: Document, one: Named, b: Document, other: Named) -> bool:
    """Tell whether one name only adds to the other, and its file has a reviewer's comments or tracked changes."""
    return any(
        document.traits is not None
        and (document.traits.comments or document.traits.tracked_changes)
        and longer.words[: len(shorter.words)] == shorter.words
        and is_meaningful(shorter.words)
        for document, longer, shorter in ((a, one.marks, other.marks), (b, other.marks, one.marks))
    )


def is_meaningful(words: tuple[str, ...]) -> bool:
    """Tell whether a name says anything: not `Scan 0042`, `a` or `8f3a2c`."""
    return any(not word[0].isdecimal() and word not in GENERIC and _is_a_word(word) for word in words)


def _is_a_word(word: str) -> bool:
    return not word.isascii() or (len(word) > 1 and bool(word.strip("abcdef")))


def _hashes(words: Iterable[str]) -> set[bytes]:
    return set(map(short_hash, words))


def _has_own_word(words: set[bytes], side: TextSide) -> bool:
    return bool(words) and not words.isdisjoint(unpacked_words(side.own_words))
