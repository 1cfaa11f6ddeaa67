"""How a text spells what plain letters do not show. Readers write these marks, and differences read them."""

import re
from collections.abc import Sequence

from dedup.model.features import MIN_WORDS
from dedup.text.words import word_count

TICKED, UNTICKED = "☒", "☐"  # for boxes and radio buttons of any look
EMPTY_CELL = "¦"
STRUCK = "~~"  # stands on both sides of struck-out text
STRUCK_TEXT = re.compile(rf"{STRUCK}[^~\n]+{STRUCK}")
NOTES_HEADING = "[Speaker notes]"
HIDDEN_SLIDE = "[Hidden slide]"  # leads such a slide's text, which stands among the notes

_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_RAISED_NUMBER = re.compile(r"[-−+(]*\d[-−+=()\d]*")
_BETWEEN_SPACES = re.compile(r"\S(?:[^\n\u2029]*\S)?")


def box(ticked: bool) -> str:
    return TICKED if ticked else UNTICKED


def is_tick(sign: str) -> bool:
    """Tell whether a list's bullet is a tick, a cross or a box, and so says something about its item."""
    return len(sign) == 1 and sign in "☐☑☒✓✔✗✘"


def raised(text: str) -> str:
    """Spell superscript. Only numbers change, since 10⁶ is not 106, while the "st" of 1st means the same anywhere."""
    return _RAISED_NUMBER.sub(lambda number: number[0].translate(_RAISED), text)


def struck(text: str) -> str:
    return _BETWEEN_SPACES.sub(rf"{STRUCK}\g<0>{STRUCK}", text)


def with_empty_cells(cells: Sequence[str]) -> list[str]:
    """Return a table row's cells with a mark for each empty one, so that every value keeps its column.

    An empty row gives nothing, and one mark stands for all the empty cells at a row's end.
    """
    if all(cells):
        return list(cells)
    last = max((at for at, cell in enumerate(cells) if cell), default=None)
    return [] if last is None else [cell or EMPTY_CELL for cell in cells[: last + 2]]


def with_notes(slides: str, notes: str) -> str:
    """Put the speaker notes after all slides, where matching can leave them out, as a PDF of the slides does."""
    return "\n".join(filter(None, (slides, NOTES_HEADING, notes))) if notes else slides


def split_notes(text: str) -> tuple[str, str]:
    slides, _, notes = text.partition(f"{NOTES_HEADING}\n")
    return (slides.removesuffix("\n"), notes) if notes else (text, "")


def matched_part(text: str) -> str:
    """Return what a text is matched by: all of it, or the slides without their notes if they say enough."""
    slides, notes = split_notes(text)
    return slides if notes and word_count(slides) >= 2 * MIN_WORDS else text
