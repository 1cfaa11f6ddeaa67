"""The table of relations between two documents. `findings/relations.py` says which of them a pair has."""

from __future__ import annotations

import math
from enum import StrEnum


class Relation(StrEnum):
    """A relation's label, its colour, whether the texts are near-copies, and the meaning that readers are told.

    `report/totals.py` fills in the meanings that depend on the scan's method.
    """

    IDENTICAL = "identical", "red", True, "The same bytes, or the same text and all else that the files hold."
    DUPLICATE = "duplicate", "orange", True, "{duplicate_band}"
    SIMILAR = "similar", "yellow", True, "{similar_band}"
    SAME_FORM = "same-form", "grey", False, "One form, filled in differently: two invoices, six variants of a policy."
    VERSION = "version", "green", False, "Under the bands, but half or more of the words are the same and in order."
    CONTAINS = "contains", "blue", False, "Most of one document is also in the other. The score is that share."
    REWORDED = "reworded", "purple", False, "{similar} or more: close in meaning, in other words. Read both to be sure."

    colour: str
    in_bands: bool
    meaning: str

    def __new__(cls, label: str, colour: str, in_bands: bool, meaning: str) -> Relation:
        row = str.__new__(cls, label)
        row._value_, row.colour, row.in_bands, row.meaning = label, colour, in_bands, meaning
        return row

    @property
    def always_links(self) -> bool:
        """Tell whether two such documents are in one group, whatever else is known of them."""
        return self.in_bands or self is Relation.SAME_FORM


def shown_score(score: float, relation: Relation | None) -> float:
    """Round a score down, so that no pair seems to be in a higher band and only identical ones show 100%."""
    return 1.0 if relation is Relation.IDENTICAL else min(math.floor(score * 10_000 + 1e-6) / 10_000, 0.9999)
