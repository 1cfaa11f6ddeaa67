"""Files of one name, which are compared even where the index of passages does not propose them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dedup.findings.identity import is_meaningful
from dedup.findings.name_signs import place_of
from dedup.findings.pairs import DistinctTexts
from dedup.findings.version_marks import marks_in
from dedup.model.documents import Document


def namesakes(documents: Sequence[Document], texts: DistinctTexts) -> Iterator[tuple[int, int]]:
    """Pair the row of each text with those of the next two in time that have its name, apart from version marks."""
    by_name: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for row, holders in enumerate(texts.holders):
        for at in holders:
            marks = marks_in(place_of(documents[at]).stem)
            if is_meaningful(marks.words):
                by_name[marks.name].setdefault(row, documents[at].date or 0)
    for dates in by_name.values():
        if len(dates) > 1:
            rows = sorted(dates, key=dates.__getitem__)
            yield from ((row, later) for at, row in enumerate(rows) for later in rows[at + 1 : at + 3])
