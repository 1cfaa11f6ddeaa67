"""Reading a team's answers from a calibration workbook, and suggesting bands from them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from dedup.report.calibration import ANSWER, BANDS, SCALE, range_of
from dedup.report.document_tables import SCORE
from dedup.review.workbook_reader import UnreadableWorkbookError, cell_text, headings_with, sheet_lines

MIN_ANSWERS = 20  # answers
ENOUGH_OF_EACH = 3
MIN_PRECISION = 0.95  # the share of the pairs in the band `duplicate` that must be confirmed
_ANSWERS = {
    **dict.fromkeys(["yes", "y", "x", "true", "1", "ja", "j", "wahr", "oui", "vrai", "si", "sí", "sì", "✓", "✔"], True),
    **dict.fromkeys(["no", "n", "false", "0", "nein", "falsch", "non", "faux", "nee", "nej"], False),
}
_NUMBER = re.compile(r"(\d*[.,]?\d+)\s*(%?)")
_BANDS = re.compile(r"([01]\.\d+) to ([01]\.\d+)")


class Answer(NamedTuple):
    score: float
    confirmed: bool


class Bands(NamedTuple):
    similar: float
    duplicate: float


class Answers(NamedTuple):
    given: list[Answer]
    empty: int
    problems: list[str]  # rows that hold something that could not be counted
    scale: str  # empty, and `bands` is None, if the hidden columns have been deleted
    bands: Bands | None


class _AnswerRow(NamedTuple):
    place: str
    answer: str
    score: str
    scale: str
    bands: str


def read_answers(data: bytes) -> Answers:
    lines = _answer_rows(data)
    given, problems = [], []
    for line in filter(lambda line: line.answer, lines):
        confirmed, score = _ANSWERS.get(line.answer.casefold().rstrip(".!")), _score(line.score)
        if confirmed is None:
            problems.append(f"{line.place}: “{line.answer}” is neither yes nor no, so it is not counted.")
        elif score is None:
            problems.append(f"{line.place}: “{line.score}” is not a score, so the answer is not counted.")
        else:
            given.append(Answer(score, confirmed))
    scales = {line.scale.casefold(): line.scale for line in lines if line.scale}
    if len(scales) > 1:
        raise UnreadableWorkbookError("it mixes the scores of different methods")
    bands = next((Bands(*map(float, found.groups())) for it in lines if (found := _BANDS.fullmatch(it.bands))), None)
    empty = sum(not line.answer and _score(line.score) is not None for line in lines)
    return Answers(given, empty, problems, next(iter(scales.values()), ""), bands)


def confirmed_by_range(answers: Sequence[Answer]) -> list[tuple[int, int, int]]:
    """Return each range's start, its number of answers and how many of those are yes, the highest range first."""
    ranges = defaultdict(list)
    for answer in answers:
        ranges[range_of(answer.score)].append(answer.confirmed)
    return [(start, len(own), sum(own)) for start, own in sorted(ranges.items(), reverse=True)]


def why_no_suggestion(answers: Sequence[Answer]) -> str:
    """Say why no bands can be suggested, or return an empty string if they can."""
    yes = [answer.score for answer in answers if answer.confirmed]
    no = [answer.score for answer in answers if not answer.confirmed]
    if len(answers) < MIN_ANSWERS:
        return f"Too few answers to suggest bands: {len(answers)} of the {MIN_ANSWERS} that are needed at least."
    if len(no) < ENOUGH_OF_EACH:
        remedy = f"Scan with --similar {max(min(yes), 0.01):.2f} and calibrate again, which draws lower scores."
        return f"Too few answers are no to tell where duplicates end. {remedy}"
    if len(yes) < ENOUGH_OF_EACH:
        return "Too few answers are yes to tell where duplicates begin. Answer more of the pairs with high scores."
    if sum(yes) / len(yes) <= sum(no) / len(no):
        return "The confirmed pairs score no higher than the others, so no band would help. Try another --method."
    return ""


def suggest_bands(answers: Sequence[Answer], current: Bands) -> Bands:
    """Suggest bands. `similar` starts where the fewest answers disagree, and in a tie nearest to where it does now.

    A yes does not say that two texts are nearly the same, so `duplicate` is only ever raised.
    """
    cuts = [hundredths / 100 for hundredths in range(1, 101)]
    similar = min(cuts, key=lambda cut: (count_disagreements(answers, cut), abs(cut - current.similar)))
    precise = (cut for cut in cuts if cut >= max(similar, current.duplicate) and _is_precise(answers, cut))
    return Bands(similar, next(precise, 1.0))


def count_disagreements(answers: Sequence[Answer], cut: float) -> int:
    return sum((answer.score >= cut) != answer.confirmed for answer in answers)


def _is_precise(answers: Sequence[Answer], cut: float) -> bool:
    above = [answer.confirmed for answer in answers if answer.score >= cut]
    return sum(above) >= MIN_PRECISION * len(above)


def _answer_rows(data: bytes) -> list[_AnswerRow]:
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            lines = [line for name in book.sheet_names for line in _rows_of_sheet(book, name)]
    except CalamineError as error:
        raise UnreadableWorkbookError("it is damaged, has a password or is not a workbook") from error
    if not lines:
        raise UnreadableWorkbookError(f"it has no rows under the columns “{ANSWER.heading}” and “{SCORE.heading}”")
    return lines


def _rows_of_sheet(book: CalamineWorkbook, name: str) -> Iterator[_AnswerRow]:
    lines = sheet_lines(book, name)
    if headings := headings_with((ANSWER, SCORE), lines):
        for number, line in lines:
            cells = dict(zip(reversed(headings), map(cell_text, reversed(line)), strict=True))
            wanted = (cells.get(column.heading.casefold(), "") for column in (ANSWER, SCORE, SCALE, BANDS))
            yield _AnswerRow(f"{name} row {number}", *wanted)


def _score(text: str) -> float | None:
    found = _NUMBER.fullmatch(text)
    if not found:
        return None
    score = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
    return score if score <= 1 else None
