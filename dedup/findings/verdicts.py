"""The verdict on two editions: versions in some order, records on one form, or unclear."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from dedup.findings.dating import DatedEdition
from dedup.findings.editing_history import Descent, descent
from dedup.findings.editions import editing_rank, is_beside, is_editable, is_signed, medium_of
from dedup.findings.identity import ANOTHER_NAME, Identity, identity_of, is_maintained, is_one_of_many, named_pair
from dedup.findings.name_signs import place_of
from dedup.findings.name_words import AGREEMENTS
from dedup.findings.order_signs import Sign, order_signs
from dedup.findings.printouts import is_printed
from dedup.findings.version_marks import marks_in
from dedup.model.documents import Document
from dedup.model.findings import ALIKE, Pair
from dedup.model.relations import Relation
from dedup.model.resemblance import Resemblance
from dedup.sources.names import parent

_MISREAD_WORDS = 3


class Outcome(Enum):
    VERSIONS = auto()
    FORKED = auto()
    UNCLEAR = auto()
    RECORDS = auto()


class Verdict(NamedTuple):
    outcome: Outcome
    reason: str
    signs: Sequence[Sign] = ()  # the first one is the strongest

    def evidence(self, is_first: bool) -> str:
        signs = ", ".join(dict.fromkeys(sign.seen_from(is_first) for sign in self.signs))
        return "; ".join(filter(None, (self.reason, signs)))


def verdict_on(first: DatedEdition, second: DatedEdition, pair: Pair) -> Verdict:
    """Judge two editions. In the pair, a is of the first."""
    a, b, texts = first.lead, second.lead, pair.resemblance
    if "mail" in (medium_of(a), medium_of(b)):
        return Verdict(Outcome.RECORDS, "another message")
    identity = identity_of(a, b, texts)
    is_rewritten = texts is not None and texts.is_rewritten
    # Two names for texts that differ in a value may be one document after all, which then contradicts itself.
    if identity.is_same is False and not identity.has_one_name and (is_rewritten or identity.reason != ANOTHER_NAME):
        return Verdict(Outcome.RECORDS, identity.reason)
    signs = order_signs(first, second, texts)
    # Without the texts lined up, only one folder shows that two labels are those of one document.
    is_stated = any(it.is_stated and (texts or not it.is_label or parent(a.name) == parent(b.name)) for it in signs)
    if is_stated and identity.has_one_name:
        identity = Identity(True, "the same name")
    elif identity.is_same is False and identity.has_one_name and not is_beside(a, b):
        return Verdict(Outcome.RECORDS, identity.reason)
    if not ((is_stated and identity.is_same) or is_beside(a, b)) and (reason := _why_records(a, pair, identity)):
        return Verdict(Outcome.RECORDS, reason)
    if not is_stated and _is_conversion(a, b, signs):  # without signs, so that the source stays the keeper
        if is_signed(a) or is_signed(b):
            return Verdict(Outcome.RECORDS, "a signed file, and a source that differs from it")
        return Verdict(Outcome.UNCLEAR, "one name in two formats, with different texts")
    if not identity.is_same:
        return Verdict(Outcome.UNCLEAR, "nothing shows that they are one document")
    if len({sign.first_is_earlier for sign in signs}) > 1:
        return Verdict(Outcome.UNCLEAR, "the signs disagree", signs)
    if texts and texts.a.prose and texts.b.prose and _may_be_two_events(a, b):
        return Verdict(Outcome.UNCLEAR, "each has a part of its own, as two such documents on one form would", signs)
    if is_stated:
        return Verdict(Outcome.VERSIONS, identity.reason, signs)
    if doubt := _why_dates_are_not_enough(a, b, texts, signs):
        # A PDF that hardly differs from an editable file, as a scan does, is not the better one for being later.
        return Verdict(Outcome.UNCLEAR, doubt, () if _may_be_scan(a, b, texts, signs) else signs)
    if descent(a, b) is Descent.FORKED:
        return Verdict(Outcome.FORKED, "each was edited on from one earlier state", signs)
    if not signs:
        return Verdict(Outcome.UNCLEAR, f"{identity.reason}, and nothing shows which is later")
    return Verdict(Outcome.VERSIONS, identity.reason, signs)


def _is_conversion(a: Document, b: Document, signs: Sequence[Sign]) -> bool:
    """Tell whether one may have been made from the other beside it. Only a move to a better format replaces a file."""
    earlier, later = (a, b) if signs and signs[0].first_is_earlier else (b, a)
    is_upgrade = bool(signs) and medium_of(a) == medium_of(b) and editing_rank(later) > editing_rank(earlier)
    return is_beside(a, b) and not is_upgrade


def _why_dates_are_not_enough(a: Document, b: Document, texts: Resemblance | None, signs: Sequence[Sign]) -> str:
    if a.text_hash == b.text_hash:
        return "only what the files hold beside their text differs"
    if texts is None or not texts.is_rewritten:
        return "only values differ"
    if _may_be_scan(a, b, texts, signs):
        return "a PDF that differs from an editable file in a few words"
    if texts.a.prose and texts.b.prose and _have_one_label(a, b):
        return "one version label on two different texts"
    earlier, later = (texts.a, texts.b) if signs and signs[0].first_is_earlier else (texts.b, texts.a)
    return (
        "the later one may be an excerpt" if signs and not later.prose and later.words < ALIKE * earlier.words else ""
    )


def _may_be_scan(a: Document, b: Document, texts: Resemblance | None, signs: Sequence[Sign]) -> bool:
    earlier, later = (a, b) if signs and signs[0].first_is_earlier else (b, a)
    is_printed_later = bool(signs) and is_editable(earlier) and is_printed(later)
    return is_printed_later and (texts is None or max(texts.a.prose, texts.b.prose) < _MISREAD_WORDS)


def _may_be_two_events(a: Document, b: Document) -> bool:
    """Tell whether they are minutes, appraisals or the like in two folders. An agreement names its parties instead."""
    both = named_pair(a, b)
    have_own_folders = all(any(marks_in(folder).words for folder in it.folders) for it in both)
    return have_own_folders and is_one_of_many(both[0].stem) and AGREEMENTS.isdisjoint(both[0].marks.words)


def _why_records(a: Document, pair: Pair, identity: Identity) -> str:
    texts = pair.resemblance
    if pair.relation is Relation.SAME_FORM:
        return "the same form, filled in differently"
    if pair.crowd and not identity.is_same:
        return "one of many on the same form"
    if texts is None:
        return ""
    has_other_date = texts.a.dated and texts.b.dated and texts.a.dated != texts.b.dated
    if has_other_date and not (texts.is_rewritten and is_maintained(place_of(a).stem, texts.a.title)):
        return "the same form with another date"
    names = pair.difference.names.examples if pair.difference and pair.relation.in_bands else ()
    is_policy = identity.is_same and is_maintained(place_of(a).stem, texts.a.title)  # which then contradicts itself
    if not (texts.is_rewritten or is_policy) and any(old and new for old, new in names):
        return "the same form with other names or dates"
    return ""


def _have_one_label(a: Document, b: Document) -> bool:
    one, other = (marks_in(place_of(it).stem) for it in (a, b))
    return one.is_labelled and one.version == other.version and one.date == other.date
