"""A PDF beside a file of another format, and the lines that only one of their readers takes for a header or footer."""

from itertools import groupby
from typing import NamedTuple

from dedup.extract.formats import Editability, format_named
from dedup.findings.facts import Words
from dedup.model.documents import Document, Traits
from dedup.text.word_sets import each_word_hash, unpacked_words, word_hashes


class Printout(NamedTuple):
    """What is known of a PDF and a file of another format, beside their texts."""

    is_second: bool  # the PDF is b
    beside_source: bytes = b""  # see `Traits.printed_words`
    beside_print: bytes = b""
    has_charts: bool = False  # the source does, so the PDF has the numbers on their axes


def is_printed(document: Document) -> bool:
    return format_named(document.format).editability is Editability.FIXED


def printout_of(a: Document, b: Document) -> Printout | None:
    if is_printed(a) == is_printed(b):
        return None
    source, printed = (it.traits or Traits() for it in ((a, b) if is_printed(b) else (b, a)))
    return Printout(is_printed(b), source.printed_words, printed.printed_words, bool(source.charts))


def without_margins(stretches: list[Words], beside_other: bytes, other_text: str) -> list[Words]:
    """Drop the sentences that the other file has outside its text, and not in it."""
    if not (known := unpacked_words(beside_other)):
        return stretches
    in_other = "".join(other_text.split())

    def is_margin(sentence: str) -> bool:
        return (
            known.issuperset(each_word_hash(sentence))
            and len(word_hashes(sentence)) > 1
            and "".join(sentence.split()) not in in_other
        )

    def margin_words(words: Words) -> set[int]:
        sentences = (list(own) for _, own in groupby(range(len(words.keys)), words.sentences.__getitem__))
        return {at for own in sentences if is_margin(words.found[own[0]].string) for at in own}

    return [words.without(margin_words(words)) for words in stretches]
