from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.app.store import Store
from dedup.index import open_index
from dedup.model.decisions import Choice
from dedup.review.audit_trail import record
from dedup.review.edits import Edit

EDITS = st.tuples(st.integers(0, 20), st.sampled_from([*Choice, None]), st.booleans(), st.booleans())


def summary(worklist):
    flags = (worklist.open, worklist.flagged, worklist.unapproved)
    rows = {worklist.handle(at): (row.status, [it[at] for it in flags]) for at, row in enumerate(worklist.rows)}
    return rows, worklist.count_to_approve("second")


def test_a_board_kept_up_to_date_equals_one_built_afresh(office):
    reviewer = office.settings.review.reviewers[0]

    @settings(derandomize=True, deadline=None, max_examples=60, database=None)
    @given(st.lists(EDITS, max_size=8))
    def check(edits):
        index.connection.executescript("DELETE FROM decisions; DELETE FROM sqlite_sequence WHERE name = 'decisions'")
        store = Store()
        for row, choice, stale, approving in edits:
            worklist = store.worklist(index, office.settings, reviewer)
            seen = worklist.seen(row % len(worklist.rows), 0 if stale else None)
            with store.writing(index) as ledger:
                record(index, ledger, Edit(seen, approver="second") if approving else Edit(seen, choice, "first"), "")
        kept, fresh = (it.worklist(index, office.settings, reviewer) for it in (store, Store()))
        assert summary(kept) == summary(fresh)

    with open_index(Path(office.settings.state)) as index:
        check()
