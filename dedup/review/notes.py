"""Notes as one audience may read them. A note grows as people add to it, and each addition is judged by itself."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, filterfalse, pairwise, takewhile
from typing import NamedTuple
from unicodedata import combining, normalize
from urllib.parse import unquote

from dedup.model.decisions import WITHHELD, Decision, person_key
from dedup.text.stopwords import ENGLISH
from dedup.text.words import alphanumeric_runs

_BESIDE_A_SLASH = re.compile(r"\w+(?=[/\\])|(?<=[/\\])\w+")
_TRIVIAL_WORD = re.compile(r"\d{1,4}|[a-z]")  # a year, a day, a letter
_FUNCTION_WORDS = frozenset(ENGLISH.split())


class _Name(NamedTuple):
    letters: str
    is_plain_word: bool
    is_whole: bool


class SecretNames:
    """The names of hidden files and folders, whole or in part. What a shown name has too is no secret.

    Names are compared by their letters and digits alone, without case, accents or spacing.
    """

    def __init__(self, hidden: Callable[[], Iterable[str]], shown: Callable[[], Iterable[str]]) -> None:
        """Take two functions that give paths or titles. They are not called until a text has to be checked."""
        self._hidden, self._shown = hidden, shown

    def are_in(self, text: str, by_outsider: bool = False) -> bool:
        """Tell whether a text holds a secret name. An outsider's one plain word counts only if it is in a path."""
        in_paths = set(_words(" ".join(_BESIDE_A_SLASH.findall(text))))
        found = (self._secrets[run] for run in self._runs(text))
        return any(not (by_outsider and name.is_plain_word) or name.letters in in_paths for name in found)

    def are_added_to(self, person: str) -> bool:
        """Tell whether a person's name has a whole secret name added. Files are often named after people."""
        found = (self._secrets[run] for run in self._runs(person) if run != "".join(_words(person)))
        return any(name.is_whole and not name.is_plain_word for name in found)

    def _runs(self, text: str) -> Iterator[str]:
        words = _words(text)
        for start in range(len(words)):
            runs = takewhile(lambda run: len(run) <= self._longest, accumulate(words[start:]))
            yield from (run for run in runs if run in self._secrets and run not in self._public)

    @cached_property
    def _secrets(self) -> dict[str, _Name]:
        return {name.letters: name for name in sorted(_names(self._hidden()), key=lambda name: name.is_whole)}

    @cached_property
    def _public(self) -> set[str]:
        return {name.letters for name in _names(self._shown())}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._secrets), default=0)


class Addition(NamedTuple):
    entry: Decision
    lines: list[str]
    replaced: list[str]  # the lines that it took out of the note


class NoteLog:
    """A log of where each line of every note was typed. Entries carry lines over, even from one pair to another."""

    def __init__(self) -> None:
        self.additions: list[Addition] = []
        self._known: set[str] = set()
        self._by_writer: set[tuple[str, str]] = set()

    def add(self, entry: Decision, note_before: Callable[[], str]) -> None:
        lines, typed = entry.note.splitlines(), entry.typed.splitlines()
        if added := [line for line in lines if line in typed or line not in self._known]:
            replaced = [] if entry.problem else [line for line in note_before().splitlines() if line not in lines]
            self.additions.append(Addition(entry, added, replaced))
            self._known.update(added)
            self._by_writer.update((person_key(entry.writer.name), line) for line in added)

    def was_typed_by(self, name: str, line: str) -> bool:
        return bool(name) and (person_key(name), line) in self._by_writer


class NoteRedactor:
    """A filter for the lines that one audience may read. It follows one log as that grows."""

    def __init__(self, is_about_shown: Callable[[Decision], bool], secret_names: SecretNames) -> None:
        self._is_about_shown, self._secret_names = is_about_shown, secret_names
        self._additions_checked = 0
        self._readable: set[str] = set()
        self._about_hidden: set[str] = set()

    def shown(self, note: str, log: NoteLog, reader: str = "") -> str:
        """Return a note with one placeholder for all that is withheld. A named reader sees what they typed."""
        self._catch_up(log)
        lines = list(filter(str.strip, note.splitlines()))
        shown = [line for line in lines if line in self._readable or log.was_typed_by(reader, line)]
        return note if shown == lines else "\n".join([WITHHELD, *shown])

    def may_show(self, entry: Decision, text: str) -> bool:
        return self._is_about_shown(entry) and not self._secret_names.are_in(text, entry.writer.is_outsider)

    def _catch_up(self, log: NoteLog) -> None:
        for entry, lines, replaced in log.additions[self._additions_checked :]:
            # New lines in the place of ones about a hidden document may say the same in other words.
            rewords = any(line in self._about_hidden and line not in self._readable for line in replaced)
            if rewords or not self._is_about_shown(entry):
                self._about_hidden.update(lines)
            elif self.may_show(entry, "\n".join(lines)):
                self._readable.update(lines)
        self._additions_checked = len(log.additions)


def _names(paths: Iterable[str]) -> Iterator[_Name]:
    """Yield the names on these paths: with and without extension, and each two distinctive words in a row."""
    for part in {part for path in paths for part in re.split(r"[/\\]", path)}:
        stem = _words(os.path.splitext(part.removesuffix("!"))[0])
        for words in (_words(part), stem):
            if not all(map(_TRIVIAL_WORD.fullmatch, words)):
                yield _Name("".join(words), len(words) == 1 and words[0].isalpha(), True)
        for pair in pairwise(stem):
            if all(len(word) > 2 and word.isalpha() and word not in _FUNCTION_WORDS for word in pair):
                yield _Name("".join(pair), False, False)


def _words(text: str) -> list[str]:
    if not (text := unquote(text)).isascii():
        text = "".join(filterfalse(combining, normalize("NFKD", text)))
    return alphanumeric_runs(text.casefold())
