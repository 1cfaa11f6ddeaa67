"""Telling the shortcuts that `dedup apply` left from those that people made."""

import os
import re
from collections.abc import Iterable, Mapping

from dedup.model.decisions import Choice, Decision

SEE_ALSO = "See also "
SHORTCUT_ENDING = ".url"
_ENDING = re.compile(rf"(?: \(\d+\))?{re.escape(SHORTCUT_ENDING)}$")


def without_own(shortcuts: Mapping[str, list[str]], done: Iterable[Decision]) -> dict[str, list[str]]:
    """Leave out those that stand for an archived file or point to a variant, or one decision would block the next."""
    archived, with_variants = set(), set()
    for entry in done if shortcuts else ():
        if entry.choice is Choice.ARCHIVE:
            archived.add(entry.copy.name)
        elif entry.choice is Choice.KEEP_BOTH:
            with_variants |= {os.path.dirname(side.name) for side in (entry.copy, entry.keeper)}

    def is_own(path: str) -> bool:
        folder, name = os.path.split(path)
        is_see_also = name.startswith(SEE_ALSO) and folder in with_variants
        stems = {_ENDING.sub("", path), path.removesuffix(SHORTCUT_ENDING)}
        return path.endswith(SHORTCUT_ENDING) and (is_see_also or not archived.isdisjoint(stems))

    return {path: targets for path, targets in shortcuts.items() if not is_own(path)}
