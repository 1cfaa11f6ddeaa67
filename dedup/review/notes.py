"""Notes as one audience may read them. A note grows as people add to it, and each addition is judged by itself."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from unicodedata import normalize
from urllib.parse import unquote

from dedup.model.decisions import WITHHELD, Decision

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


def readable_note(note: str, sources: Sequence[Decision], may_read: Callable[[Decision, str], bool]) -> str:
    """`may_read` is asked about each entry with the lines that it added. One placeholder stands for the others."""
    readable: dict[str, bool] = {}
    before: list[str] = []
    for entry in sources:
        lines = entry.note.splitlines()
        added = [line for line in lines if line not in readable]
        # New lines in the place of withheld ones may be the same text, reworded.
        rewrites = not entry.problem and any(not readable[line] and line not in lines for line in before)
        readable |= dict.fromkeys(added, bool(added) and not rewrites and may_read(entry, "\n".join(added)))
        before = before if entry.problem else lines
    shown = [line for line in note.splitlines() if readable.get(line) or not line.strip()]
    return note if len(shown) == len(note.splitlines()) else "\n".join([WITHHELD, *filter(str.strip, shown)])


def _names(paths: Iterable[str]) -> Iterator[Words]:
    """Of each file and folder on these paths, with and without its ending."""
    for part in {part for path in paths for part in (path, *re.split(r"[/\\]", path))}:
        yield from filter(None, map(_words, (part, os.path.splitext(part.removesuffix("!"))[0])))


def _words(text: str) -> Words:
    return tuple(_WORD.findall(normalize("NFKC", unquote(text)).casefold()))
