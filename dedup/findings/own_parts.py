"""What each of two texts has for itself, by whole sentences. For two records, that says more than each changed word."""

from collections import Counter

from dedup.findings.quotations import QUOTE_LENGTH, without_marks
from dedup.findings.sentences import split_beside
from dedup.model.differences import Difference, Edits
from dedup.model.excerpts import Excerpt
from dedup.model.tasks import CachedTask
from dedup.text.words import shorten

_QUOTED = 3


def own_parts(a: str, b: str) -> Difference:
    in_a, in_b = split_beside(a, b).sentences, split_beside(b, a).sentences
    counts_a, counts_b = Counter(filter(None, in_a)), Counter(filter(None, in_b))
    own_a, own_b = list((counts_a - counts_b).elements()), list((counts_b - counts_a).elements())
    return Difference(only_in_a=whole_lines(own_a), only_in_b=whole_lines(own_b).reversed())


OWN_PARTS = CachedTask("own parts", own_parts, Difference)


def whole_lines(own: list[str]) -> Edits:
    """Count the sentences or rows that only the first text has, and quote the first few."""
    quotes = [shorten(without_marks(line), QUOTE_LENGTH) for line in own[:_QUOTED]]
    return Edits(len(own), tuple((it, "") for it in quotes), len(own), tuple(Excerpt(it, "") for it in quotes))
