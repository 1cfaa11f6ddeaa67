"""How two documents are related by the editing sessions that they record."""

from enum import Enum, auto

from dedup.model.documents import Document, History


class Descent(Enum):
    UNKNOWN = auto()  # nothing shared, or nothing recorded
    SHARED = auto()  # a common origin, and no order
    EARLIER = auto()  # the first one's history is a proper part of the second's
    LATER = auto()
    FORKED = auto()  # a common past, and each has sessions of its own


def descent(a: Document, b: Document) -> Descent:
    """Tell how a stands to b.

    Files made from one template share a past too: each is LATER than the template, and they are FORKED. So this orders
    two versions of a document, and does not show that two files are one document.
    """
    if not (a.history and b.history) or a.history.origin != b.history.origin:
        return Descent.UNKNOWN  # session numbers are short, so long lists share one by chance
    in_a, in_b = _sessions(a.history), _sessions(b.history)
    if in_a.isdisjoint(in_b):
        return Descent.SHARED if a.history.origin else Descent.UNKNOWN
    # An export adds a state to its source's without being a later version, and two exports are no fork.
    exports = (a.format, b.format).count("pdf")
    if in_a == in_b or exports == 1:
        return Descent.SHARED
    if in_a < in_b:
        return Descent.EARLIER
    if in_b < in_a:
        return Descent.LATER
    return Descent.SHARED if exports else Descent.FORKED


def _sessions(history: History) -> set[int]:
    return set(memoryview(history.sessions).cast("I"))
