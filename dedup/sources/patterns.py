"""The `include` and `exclude` patterns, which are written as in `.gitignore`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING
from unicodedata import normalize

from dedup.errors import UsageError

if TYPE_CHECKING:
    from gitmatch import Regex

_REWRITES = (
    (r"^(!?)/?(.+?)(/\*\*)+/ *$", r"\1/\2/"),  # `Old/**/` is all of `/Old/`
    (r"^(!?)/?(\*\*/)*\*\*(?=/| *$)", r"\1**"),  # gitmatch finds nothing for `/**/Old`
    (r"(?<!\*\*)/\* *$", "/?*"),  # `Old/*` is not `Old/` itself
)


def matcher(patterns: Sequence[str]) -> Callable[[str], bool] | None:
    """Return a test for relative paths, of which a folder's ends in `/`.

    The last pattern that matches the path itself decides, or else the last that matches a folder above it. Git puts
    the folder first, which would leave `include = ["Policies/", "!*.tmp"]` without its exception.
    """
    if not patterns:
        return None
    parsed = list(_parse(patterns[::-1]))
    rules = [(re.compile(it.regex), it.negative) for it in parsed if not it.dir_only]
    rules += [(re.compile(f"{it.regex}/(?s:.*)"), it.negative) for it in parsed]

    def matches(relative: str) -> bool:
        path = normalize("NFC", relative.lower())
        for regex, negative in rules:
            if regex.fullmatch(path):
                return not negative
        return False

    return matches


def _parse(patterns: Sequence[str]) -> Iterator[Regex[str]]:
    from gitmatch import InvalidPatternError, pattern2regex

    for pattern in patterns:
        text = normalize("NFC", pattern.lower())
        for old, new in _REWRITES:
            text = re.sub(old, new, text)
        try:
            if regex := pattern2regex(text):
                yield regex
        except InvalidPatternError:
            if text.rfind("[") <= text.rfind("]"):  # a bracket left open matches nothing, as in Git
                raise UsageError(
                    f"“{pattern}” is not a valid pattern. Write / between folders, and \\[ for a bracket in a name."
                ) from None
