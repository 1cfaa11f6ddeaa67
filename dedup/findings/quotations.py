"""Quoting a changed place: its whole values, and a few of the words around it."""

import re
from itertools import groupby

from dedup.extract.paragraphs import tidy
from dedup.findings.changed_places import ChangedPlace, Wording
from dedup.findings.facts import COMMON_WORDS, CURRENCY, WordRole, Words, is_struck
from dedup.findings.labels import FULL_DATE
from dedup.model.excerpts import Excerpt
from dedup.text.folding import UNSPACED
from dedup.text.marks import EMPTY_CELL, STRUCK, struck
from dedup.text.words import NUMBER, WORD, shorten

QUOTE_LENGTH = 160
_BEFORE = 30  # characters of context; half as many in a script without spaces
_MOST_WORDS = 12  # of one side of a change
_REACH = 40  # characters; no date or amount is longer
_CELLS_BACK = 12  # how far before a cell its row's heading is looked for
_VALUE = re.compile(
    rf"(?<!\w)(?:{FULL_DATE})(?!\d)|(?:{CURRENCY} ?)?(?:{NUMBER})"
    rf"(?: ?%| ?{CURRENCY}(?! ?\d)|[a-zA-Z]{{1,2}}(?!\w))?"
)
_LETTER = re.compile(r"[^\W\d_]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_CLAUSE_START = re.compile(r"[,;:] |[、，；：]")
_NEXT_WORDS = re.compile(rf" ?[{UNSPACED}]{{1,4}}|(?: (?=\S{{1,16}}(?!\S)){WORD}(?!\w)){{1,2}}")
_EDGES = " ,;:.–—-|、，；：。"
_STOPS = tuple(".!?:。")
_OPENING = "([{“‘«（「『#/"


def quoted_sentence(place: ChangedPlace, times: int) -> Excerpt:
    a, b = (
        shorten(without_marks(side.words.found[at[0]].string), QUOTE_LENGTH) if at else "" for side, at in place.sides
    )
    return Excerpt(a, b, times=times)


def quoted_change(place: ChangedPlace, times: int, minor: bool) -> Excerpt:
    whole = place.field == "numbers" and bool(place.in_old and place.in_new)
    lead = whole and all(_follows_its_number(side.words, at[0]) for side, at in place.sides)
    sides = [_quote(it, range(at[0] - lead, at.stop), place.field, whole) if at else None for it, at in place.sides]
    a, b = (shorten(side[0], QUOTE_LENGTH) if side else "" for side in sides)
    # The same choice whichever text comes first.
    before, after = min((side[1:] for side in sides if side), key=lambda it: (-len("".join(it)), it))
    return Excerpt(a, b, before, after, times, minor)


def _follows_its_number(words: Words, at: int) -> bool:
    """Tell whether a word stands straight after a number, as a unit does."""
    is_inside = at > 0 and words.sentences[at - 1] == words.sentences[at]
    return is_inside and words.keys[at - 1][-1].isdigit() and not words.keys[at][-1].isdigit()


def _quote(side: Wording, changed: range, field: str, whole_values: bool) -> tuple[str, str, str]:
    """Return one side's changed words, and the words before and after them."""
    words, shown = side.words, _shown_part(side, changed, field)
    first, last = words.found[shown[0]], words.found[shown[-1]]
    start, end = first.start(), last.end()
    if whole_values:
        start, end = _value_at(first.string, start).start, _value_at(last.string, end - 1).stop
    end += last.string.startswith(")", end) and "(" in last.string[start:end]
    if any(is_struck(words.keys[at]) for at in shown):
        runs = groupby(shown, lambda at: is_struck(words.keys[at]))
        text = " ".join((struck if on else str)(" ".join(words.found[at][0] for at in run)) for on, run in runs)
    else:
        lines = [words.found[next(own)].string for _, own in groupby(shown, words.sentences.__getitem__)]
        lines[-1] = lines[-1][:end]
        lines[0] = lines[0][start:]
        text = without_marks("".join(it + (" " if it.endswith(_STOPS) else " | ") for it in lines[:-1]) + lines[-1])
    text = "…" * (shown.start > changed.start) + text + "…" * (shown.stop < changed.stop)
    before = without_marks(first.string[max(start - 2 * _BEFORE, 0) : start])
    if not _LETTER.search(first.string):
        before = _row_heading(side, words.sentences[shown[0]]) or before
    return text, _last_words(before), _first_words(last.string[end : end + _REACH].replace(STRUCK, ""))


def _shown_part(side: Wording, changed: range, field: str) -> range:
    """Cut a long change down to the words around its first number or negation."""
    if len(changed) <= _MOST_WORDS:
        return changed
    wanted = {"numbers": WordRole.NUMBER, "negations": WordRole.NEGATION, "marks": WordRole.MARK}.get(field)
    focus = next((at for at in changed if side.words.role(at) is wanted), changed.start)
    start = max(changed.start, min(focus - 3, changed.stop - _MOST_WORDS))
    return range(start, start + _MOST_WORDS)


def _value_at(sentence: str, at: int) -> range:
    values = (range(*it.span()) for it in _VALUE.finditer(sentence, max(at - _REACH, 0), at + _REACH))
    return next((value for value in values if at in value), range(at, at + 1))


def _row_heading(side: Wording, sentence: int) -> str:
    """Find the last line with words before a line without any, which is a table's cell."""
    at = side.positions[sentence]
    lines = reversed(side.whole[max(at - _CELLS_BACK, 0) : at])
    return next((without_marks(line[-2 * _BEFORE :]) for line in lines if _LETTER.search(line)), "")


def without_marks(text: str) -> str:
    return tidy(text.replace(EMPTY_CELL, "").replace(STRUCK, ""))


def _last_words(text: str) -> str:
    """Return the words that lead up to a change: from the start of its clause, if that is near."""
    text = text.rstrip(_EDGES + _OPENING)
    room = _BEFORE // 2 if _UNSPACED.search(text[-_BEFORE // 2 :]) else _BEFORE
    clause = _CLAUSE_START.split(text)[-1]
    if len(clause) < len(text) and room // 3 <= len(clause) <= room:
        text = clause
    elif len(text) > room:
        rest = text[-room - 1 :]
        text = "…" + (rest.partition(" ")[2] or rest.lstrip("0123456789.,")).lstrip(_EDGES)
    return text.lstrip(_EDGES) if any(map(str.isalnum, text)) else ""


def _first_words(text: str) -> str:
    """Return the word or two after a change, such as its unit."""
    found = _NEXT_WORDS.match(text)
    words = found[0].split() if found else []
    return " ".join(words[:1] if len(words) > 1 and words[1].lower() in COMMON_WORDS else words)
