"""Carrying decisions over to documents that are read differently than when they were reviewed."""

from collections import defaultdict
from collections.abc import Sequence

from dedup.findings.changes import last_readings
from dedup.findings.editions import has_changed_values
from dedup.findings.relations import Evidence, relation_of
from dedup.index import Index, decisions
from dedup.match.methods import DEFAULT_METHOD
from dedup.model.decisions import MOVES, Decision, Reviewed
from dedup.model.documents import Document, text_key_of
from dedup.model.findings import Findings, ReviewRow
from dedup.model.relations import Relation
from dedup.model.roles import REMOVALS, Role
from dedup.review.audit_trail import add_entry, read_ledger
from dedup.review.ledger import Ledger
from dedup.review.reopening import why_reopened

NOW_DIFFERENT = "The two had the same text when this was decided, but they have been read again and are not identical."
NOW_IN_DOUBT = "The two have been read again, and show a difference that was not shown when this was decided."
NO_LONGER_ADVISED = "This was decided on advice to remove the file, which no longer holds. See Role and Evidence."
_ORIGIN = "dedup scan: the documents were read again"


def carry_over_decisions(index: Index, earlier: Findings | None, documents: Sequence[Document]) -> None:
    """Record how reviewed contents are read now, and flag the moves that this puts in doubt."""
    with index.transaction():
        trail = decisions.trail(index)
        if not trail:
            return
        reviewed = {side for entry in trail for side in (entry.copy, entry.keeper) if side.content}
        news = _new_contents(reviewed, earlier, documents)
        for side, contents in news.items():
            decisions.add_readings(index, side, contents)
        ledger = read_ledger(index) if news else Ledger(trail)
        by_id = {document.id: document for document in documents}
        for move in ledger.actions():
            copy, keeper = by_id.get(move.copy.id), by_id.get(move.keeper.id)
            if copy and keeper and has_unseen_difference(ledger, move, copy, keeper):
                flag = Decision(Reviewed.of(copy), Reviewed.of(keeper), problem=NOW_DIFFERENT)
                add_entry(index, ledger, flag, _ORIGIN)


def flag_moves_in_doubt(index: Index, earlier: Findings, findings: Findings) -> None:
    """Flag the waiting moves of unequal texts that a new reading, or a new judgement, has put in doubt."""
    with index.transaction():
        ledger = read_ledger(index)
        moves = [move for move in ledger.actions() if move.choice in MOVES]
        before, now = (_rows_by_ids(it) if moves else {} for it in (earlier, findings))
        for move in moves:
            ids = move.copy.id, move.keeper.id
            if ids in before and ids in now and (doubt := _doubt(before[ids], now[ids])):
                copy, keeper = findings.documents[now[ids].document], findings.documents[now[ids].other]
                were_equal = text_key_of(move.copy.content) == text_key_of(move.keeper.content)
                if not (were_equal or why_reopened(move, copy, keeper)):
                    add_entry(index, ledger, Decision(Reviewed.of(copy), Reviewed.of(keeper), problem=doubt), _ORIGIN)


def _doubt(before: ReviewRow, now: ReviewRow) -> str:
    """Say what speaks against a move now. A new link to the file has a flag of its own."""
    has_new_value = has_changed_values(now.pair.difference) and not has_changed_values(before.pair.difference)
    if has_new_value and now.advice not in REMOVALS:
        return NOW_IN_DOUBT
    is_withdrawn = before.advice in REMOVALS and now.advice not in REMOVALS and now.role is not Role.PART
    return NO_LONGER_ADVISED if is_withdrawn else ""


def _rows_by_ids(findings: Findings) -> dict[tuple[int, int], ReviewRow]:
    return {(findings.documents[row.document].id, findings.documents[row.other].id): row for row in findings.rows}


def has_unseen_difference(ledger: Ledger, move: Decision, copy: Document, keeper: Document) -> bool:
    """Tell whether a move was chosen for equal texts that a new reading tells apart, and no flag has said so yet."""
    if move.choice not in MOVES or text_key_of(move.copy.content) != text_key_of(move.keeper.content):
        return False
    flags = (entry for entry in ledger.history(copy, keeper) if entry.problem == NOW_DIFFERENT)
    seen = {(entry.copy.content, entry.keeper.content) for entry in (move, *flags)}
    if (copy.content, keeper.content) in seen or why_reopened(move, copy, keeper):
        return False
    return relation_of(copy, keeper, Evidence(), DEFAULT_METHOD) is not Relation.IDENTICAL


def _new_contents(
    reviewed: set[Reviewed], earlier: Findings | None, documents: Sequence[Document]
) -> dict[Reviewed, set[str]]:
    """Return what each reviewed content has newly been read as: from its own bytes, or from others that gave it."""
    before = last_readings(earlier) if earlier else {}
    digests = {side.digest for side in reviewed if side.digest}
    by_digest: defaultdict[str, set[str]] = defaultdict(set)
    for readings in (before.values(), documents):
        for reading in readings:
            if reading.digest in digests:
                by_digest[reading.digest].add(reading.content)
    successors: defaultdict[str, set[str]] = defaultdict(set)
    for document in documents:
        old = before.get(document.id)
        if old and document.digest and old.content != document.content and old.has_bytes_of(document):
            successors[old.content].add(document.content)
    news = {}
    for side in reviewed:
        found = by_digest[side.digest].union(*(successors[content] for content in side.contents))
        if new := found.difference(side.contents):
            news[side] = new
    return news
