"""The signs of which of two versions is the earlier, from the strongest to the weakest."""

from collections.abc import Iterator
from typing import NamedTuple

from dedup.findings.dating import DatedEdition, is_before, time_between
from dedup.findings.editing_history import Descent, descent
from dedup.findings.identity import Named, dates_in_names, folder_counterparts, named_pair
from dedup.findings.name_signs import signs_in
from dedup.findings.version_marks import VersionMarks
from dedup.model.documents import Document
from dedup.model.resemblance import Resemblance

_RELEASED = (9,)  # the stage after every draft and beta


class Sign(NamedTuple):
    """A sign in words, for the row of the earlier document and for that of the later. It quotes neither text."""

    first_is_earlier: bool
    of_earlier: str
    of_later: str
    is_stated: bool = False  # someone said so, by a version label or a retired folder
    is_label: bool = False

    def seen_from(self, is_first: bool) -> str:
        return self.of_earlier if self.first_is_earlier == is_first else self.of_later


def order_signs(first: DatedEdition, second: DatedEdition, texts: Resemblance | None) -> list[Sign]:
    a, b = first.lead, second.lead
    one, other = named_pair(a, b)
    signs = [*_labels(one, other, texts), *_history(a, b)]
    if not (a.source_type.is_site or b.source_type.is_site):
        signs += _retirement(one, other)
    signs += _written_dates(one, other, texts)
    signs += _saved(first, second, are_alone=not signs)
    return signs if not signs or any(sign.is_stated for sign in signs) else [*_official(one, other, signs[0]), *signs]


def _official(one: Named, other: Named, strongest: Sign) -> Iterator[Sign]:
    """Yield a sign against the others if only the earlier file is in a folder such as `Official` or `Current`."""
    earlier, later = (
        signs_in(it.folders).final for it in ((one, other) if strongest.first_is_earlier else (other, one))
    )
    if earlier and not later:
        yield Sign(not strongest.first_is_earlier, "the other is in an official folder", "in an official folder")


def _labels(one: Named, other: Named, texts: Resemblance | None) -> Iterator[Sign]:
    in_folders = (("folder", *both) for both in folder_counterparts(one, other))
    for where, first, second in [("name", one.marks, other.marks), *in_folders]:
        if keys := _comparable(first, second):
            low, high = map(_written, (first, second) if keys[0] < keys[1] else (second, first))
            phrases = f"{low} by {where}, before {high}", f"{high} by {where}, after {low}"
            yield Sign(keys[0] < keys[1], *phrases, is_stated=True, is_label=True)
            break
    if texts and texts.a.version and texts.b.version and texts.a.version != texts.b.version:
        phrases = "a lower version number in its text", "a higher version number in its text"
        yield Sign(texts.a.version < texts.b.version, *phrases, is_stated=True, is_label=True)


def _comparable(first: VersionMarks, second: VersionMarks) -> list[tuple[tuple[int, ...], ...]] | None:
    """Return sort keys if two labels can be compared and differ. A draft without a number may be of any version."""
    if not ((first.version and second.version) or (first.stage and second.stage and first.version == second.version)):
        return None
    if first.is_revision != second.is_revision:
        return None
    length = max(len(first.version), len(second.version))
    keys: list[tuple[tuple[int, ...], ...]] = [
        (it.version + (0,) * (length - len(it.version)), it.stage or _RELEASED) for it in (first, second)
    ]
    return keys if keys[0] != keys[1] else None


def _written(marks: VersionMarks) -> str:
    version = ("rev " if marks.is_revision else "v") + ".".join(map(str, marks.version)) if marks.version else ""
    stage = (
        [("draft", "alpha", "beta", "rc")[marks.stage[0]], ".".join(map(str, marks.stage[1:]))] if marks.stage else []
    )
    return " ".join(filter(None, [version, *stage]))


def _history(a: Document, b: Document) -> Iterator[Sign]:
    if (found := descent(a, b)) in (Descent.EARLIER, Descent.LATER):
        yield Sign(found is Descent.EARLIER, "earlier in the editing history", "later in the editing history")


def _retirement(one: Named, other: Named) -> Iterator[Sign]:
    retired = [signs_in(it.folders, it.stem).old for it in (one, other)]
    if retired[0] != retired[1]:
        where = "in a retired folder" if signs_in((one if retired[0] else other).folders).old else "named as old"
        yield Sign(retired[0], where, f"the other is {where}", is_stated=True)
    for first, second in folder_counterparts(one, other):
        if first.words and sorted((len(first.date), len(second.date))) == [0, 3]:
            where = "in a dated copy of the folder"
            yield Sign(bool(first.date), where, f"the other is {where}", is_stated=True)


def _written_dates(one: Named, other: Named, texts: Resemblance | None) -> Iterator[Sign]:
    if named := dates_in_names(one, other):
        yield Sign(named[0] < named[1], "an earlier date in its name", "a later date in its name")
    ours, theirs = (side.revised or side.dated for side in (texts.a, texts.b)) if texts else (None, None)
    if ours and theirs and ours != theirs:
        yield Sign(ours < theirs, "an earlier date in its text", "a later date in its text")


def _saved(first: DatedEdition, second: DatedEdition, are_alone: bool) -> Iterator[Sign]:
    """Yield the order of the dates. The files' own come last: any copying changes them, so they contradict nothing."""
    ours, theirs = first.date, second.date
    if ours == theirs:  # a program has changed one, and left the date that it states
        first, second = (it._replace(date=it.file_date, last_saved=None) for it in (first, second))
        ours, theirs = first.date, second.date
    if ours is None or theirs is None or not (is_before(ours, theirs) or is_before(theirs, ours)):
        return
    is_earlier, are_own = ours.time < theirs.time, ours.is_own and theirs.is_own
    if not (are_own or are_alone):
        return
    verb, gap = "saved" if are_own else "dated", time_between(ours, theirs)
    gap = gap if ours.is_exact and theirs.is_exact else f"at least {gap}"
    yield Sign(is_earlier, f"{verb} {gap} earlier", f"{verb} {gap} later")
    # An edit that was taken back leaves the earlier text in the latest file.
    earlier, later = (first, theirs) if is_earlier else (second, ours)
    if are_alone and is_before(later, earlier.last_saved):
        yield Sign(not is_earlier, "a copy of the other was saved later", "a copy of it was saved later")
