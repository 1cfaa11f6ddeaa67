"""Notes as one audience may read them. A note grows as people add to it, and each addition is judged by itself."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from dedup.model.decisions import WITHHELD, Decision, person_key

Words = tuple[str, ...]
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")  # Chinese and Japanese have no spaces
_BESIDE_A_SLASH = re.compile(r"\w+(?=[/\\])|(?<=[/\\])\w+")
_YEAR_OR_LETTER = re.compile(r"\d{1,4}|[a-z]")


class SecretNames:
    """The names of hidden files and folders. One that is also shown somewhere is no secret."""

    def __init__(self, hidden: Callable[[], Iterable[str]], shown: Callable[[], Iterable[str]]) -> None:
        """Both give paths or titles, and are called only once a text has to be judged."""
        self._hidden, self._shown = hidden, shown

    def are_in(self, text: str, by_outsider: bool = False) -> bool:
        """Someone who was shown no secret, and uses one plain word, means the word and not the folder of that name."""
        words = _words(text)
        runs = {words[at : at + length] for length in self._lengths for at in range(len(words))}
        named = {run for run in runs if run in self._secrets and run not in self._public}
        if not by_outsider:
            return bool(named)
        in_paths = set(map(_words, _BESIDE_A_SLASH.findall(text)))
        return any(len(name) > 1 or not name[0].isalpha() or name in in_paths for name in named)

    @cached_property
    def _secrets(self) -> set[Words]:
        return {name for name in _names(self._hidden()) if len(name) > 1 or not _YEAR_OR_LETTER.fullmatch(name[0])}

    @cached_property
    def _public(self) -> set[Words]:
        return set(_names(self._shown()))

    @cached_property
    def _lengths(self) -> set[int]:
        return set(map(len, self._secrets))


class Addition(NamedTuple):
    entry: Decision
    lines: list[str]
    replaced: list[str]  # the lines that it took out of the note


class NoteLog:
    """Where each line of every note was typed. Entries carry lines over, even from one pair to another."""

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


class NoteScreen:
    """Tells which lines one audience may read. It follows one log as that grows."""

    def __init__(self, is_about_shown: Callable[[Decision], bool], secret_names: SecretNames) -> None:
        self._is_about_shown, self._secret_names = is_about_shown, secret_names
        self._judged = 0
        self._readable: set[str] = set()
        self._about_hidden: set[str] = set()

    def shown(self, note: str, log: NoteLog, reader: str = "") -> str:
        """One placeholder stands for all that is withheld. A reader who is known by name sees what they typed."""
        self._catch_up(log)
        lines = list(filter(str.strip, note.splitlines()))
        shown = [line for line in lines if line in self._readable or log.was_typed_by(reader, line)]
        return note if shown == lines else "\n".join([WITHHELD, *shown])

    def may_show(self, entry: Decision, text: str) -> bool:
        return self._is_about_shown(entry) and not self._secret_names.are_in(text, entry.writer.is_outsider)

    def _catch_up(self, log: NoteLog) -> None:
        for entry, lines, replaced in log.additions[self._judged :]:
            # New lines in the place of ones about a hidden document may say the same in other words.
            rewords = any(line in self._about_hidden and line not in self._readable for line in replaced)
            if rewords or not self._is_about_shown(entry):
                self._about_hidden.update(lines)
            elif self.may_show(entry, "\n".join(lines)):
                self._readable.update(lines)
        self._judged = len(log.additions)


def _names(paths: Iterable[str]) -> Iterator[Words]:
    """Of each file and folder on these paths, with and without its ending."""
    for part in {part for path in paths for part in (path, *re.split(r"[/\\]", path))}:
        yield from filter(None, map(_words, (part, os.path.splitext(part.removesuffix("!"))[0])))


def _words(text: str) -> Words:
    return tuple(_WORD.findall(normalize("NFKC", unquote(text)).casefold()))
