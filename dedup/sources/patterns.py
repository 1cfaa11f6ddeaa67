"""The `include` and `exclude` patterns, which are written as in `.gitignore`."""

import re
from collections.abc import Callable, Iterator, Sequence
from unicodedata import normalize

from dedup.errors import UsageError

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
    rules = [(re.compile(regex), negative) for regex, negative, folders_only in parsed if not folders_only]
    rules += [(re.compile(f"{regex}/(?s:.*)"), negative) for regex, negative, _ in parsed]

    def matches(relative: str) -> bool:
        path = normalize("NFC", relative.lower())
        for regex, negative in rules:
            if regex.fullmatch(path):
                return not negative
        return False

    return matches


def _parse(patterns: Sequence[str]) -> Iterator[tuple[str, bool, bool]]:
    """Yield each pattern's regular expression, whether it is negated, and whether it matches only folders."""
    from gitmatch import InvalidPatternError, pattern2regex

    for pattern in patterns:
        text = normalize("NFC", pattern.lower())
        for old, new in _REWRITES:
            text = re.sub(old, new, text)
        try:
            if rule := pattern2regex(text):
                yield rule.regex, rule.negative, rule.dir_only
        except InvalidPatternError:
            if text.rfind("[") <= text.rfind("]"):  # a bracket left open matches nothing, as in Git
                raise UsageError(
                    f"“{pattern}” is not a valid pattern. Write / between folders, and \\[ for a bracket in a name."
                ) from None
