"""What a page shows beside its source's words: repeated headings, page numbers, headers and bullets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from dedup.findings.facts import WordRole, Words
from dedup.findings.unmatched import Place, Unmatched, keyed
from dedup.text.marks import is_tick
from dedup.text.word_sets import short_hash, unpacked_words, word_hashes

_LONGEST_HEADING = 300  # letters
_FEWEST_IN_CONTENTS = 3
_LETTERS = re.compile(r"[^\W_]+")


def page_numbers(printed: Sequence[Words], unmatched: list[Unmatched], beside: bytes) -> Iterator[Place]:
    """Yield the numbers of slides, pages and lines. They begin or end a line, and count on from each other.

    `beside` has those that the reader took out. Years cannot be reached from below.
    """
    first_seen: dict[int, Place] = {}
    dropped = unpacked_words(beside)
    for key, place in keyed(printed, unmatched):
        word = printed[place[0]].found[place[1]]
        at_an_end = word.start() == 0 or word.end() == len(word.string)
        if at_an_end and key.isdecimal() and len(key) < (6 if 999 in first_seen else 4) and int(key) not in first_seen:
            first_seen[value := int(key)] = place
            if value - 1 in first_seen:
                yield from (first_seen[value - 1], place)
            elif word.string == key and not dropped.isdisjoint(short_hash(str(value + step)) for step in (-1, 0, 1)):
                yield place


def repeated_lines(
    printed: Sequence[Words], unmatched: list[Unmatched], source_lines: Sequence[str], printed_lines: Sequence[str]
) -> Iterator[Place]:
    """Yield what only repeats whole lines of the source, as table headings do, or stands on page after page."""
    known = set(map(_letters, source_lines)) if unmatched else set()
    known |= {line for line, count in Counter(map(_letters, printed_lines if unmatched else ())).items() if count > 1}
    longest = min(max(map(len, known), default=0), _LONGEST_HEADING)
    pages: list[Place] = []
    for stretch, words in unmatched:
        pieces = [_letters(printed[stretch].found[at][0]) for at in words]
        start = 0
        while start < len(pieces):
            letters, end = "", start
            for at in range(start, len(pieces)):
                if len(letters := letters + pieces[at]) > longest:
                    break
                end = at + 1 if letters in known and not letters.isdigit() else end
            if end > start:
                if end < len(pieces) and pieces[end].isdigit() and _ends_line(printed[stretch], words[end]):
                    pages.append((stretch, words[end]))
                yield from ((stretch, at) for at in words[start:end])
            start = max(end, start + 1)
    numbers = [printed[stretch].keys[at].zfill(4) for stretch, at in pages]
    if len(pages) >= _FEWEST_IN_CONTENTS and numbers == sorted(numbers):
        yield from pages


def margin_words(side: Sequence[Words], unmatched: list[Unmatched], beside: bytes, figures: bool) -> Iterator[Place]:
    """Yield what the other file has outside its text, as a header is, where that begins or ends a sentence here."""
    known = unpacked_words(beside)
    for stretch, indices in unmatched if known or figures else ():
        words = side[stretch]
        for _, in_sentence in groupby(indices, words.sentences.__getitem__):
            run = list(in_sentence)
            hashes = word_hashes(" ".join(words.found[at][0] for at in run))
            at_an_end = words.found[run[0]].start() <= 1 or _ends_line(words, run[-1])
            is_fact = len(run) == 1 and words.role(run[0]) is WordRole.NEGATION
            is_axis = figures and not any(character.isalpha() for character in words.found[run[0]].string)
            if at_an_end and hashes <= known and (hashes or is_axis) and not is_fact:
                yield from ((stretch, at) for at in run)


def _letters(text: str) -> str:
    return "".join(_LETTERS.findall(text)).casefold() or text


def _ends_line(words: Words, at: int) -> bool:
    return words.found[at].end() >= len(words.found[at].string) - 1


def bullets(side: Sequence[Words], unmatched: list[Unmatched], lines: Sequence[str], ticks: bool) -> Iterator[Place]:
    """Yield the signs that lead lines. Word sets the letter o as a bullet."""
    leading = {line[:1] for line in lines if line[1:2] == " " or not line[:1].isalnum()}
    for key, (stretch, at) in keyed(side, unmatched):
        sign = side[stretch].found[at][0]
        if sign in leading and (ticks or not is_tick(sign)) and (key == "o" or side[stretch].role(at) is WordRole.MARK):
            yield stretch, at
