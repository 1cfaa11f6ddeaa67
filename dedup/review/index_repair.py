"""Repairing a damaged index before a scan, and saying what that cost."""

import time
from pathlib import Path

from dedup.index import Index, decisions
from dedup.index.salvage import Losses, rebuild
from dedup.model.decisions import MOVES, NO_DOCUMENT, Decision
from dedup.review.audit_trail import add_entry, read_ledger

_ORIGIN = "repair of the index"
_LOST = "Conflict: the index was damaged, and an entry that may have changed this decision is lost."
_NOTICES = {
    "scans": "The last scan's findings were lost, so Changes starts afresh.",
    "records": "Some of its small records were lost: a reviewer may need a new link, and undo may need --archive.",
    "decisions": "Decisions made in the app since the last scan may be missing.",
}


def repair(state: Path) -> list[str]:
    """Rebuild the index, hold back the moves that a lost entry may affect, and return notices for the owner."""
    with rebuild(state) as (index, losses):
        may_lack_latest = losses.tables >= {"decisions", "about"}
        for number in losses.decisions:
            decisions.add(index, Decision(NO_DOCUMENT, NO_DOCUMENT, at=time.time(), origin=f"lost: {_ORIGIN}"), number)
        if losses.decisions or may_lack_latest:
            _hold_moves(index, None if may_lack_latest else max(losses.decisions))
    return [" ".join(_notices(losses, may_lack_latest))]


def _hold_moves(index: Index, before: int | None) -> None:
    """Put a conflict on each move decided before a lost entry, as that entry may have withdrawn it."""
    ledger = read_ledger(index)
    for entry in ledger.actions():
        if entry.choice in MOVES and (before is None or entry.number < before):
            add_entry(index, ledger, Decision(entry.copy, entry.keeper, problem=_LOST), _ORIGIN)


def _notices(losses: Losses, may_lack_latest: bool) -> list[str]:
    lines = ["The index was damaged and has been repaired. What was lost of the documents has been read again."]
    lines += [_NOTICES[table] for table in ("scans", "records") if table in losses.tables]
    if losses.decisions:
        numbers = ", ".join(map(str, losses.decisions[:20])) + (" and more" if len(losses.decisions) > 20 else "")
        lines.append(f"Lost from the audit trail: entry {numbers}. The damaged file is kept as {losses.kept_as}.")
    if may_lack_latest:
        lines.append(_NOTICES["decisions"])
    held = "Moves that were waiting need confirming: see the Status column."
    return [*lines, held if losses.decisions or may_lack_latest else "No decision was lost."]
