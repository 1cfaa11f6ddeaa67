import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from dedup.index import open_index
from dedup.model.decisions import ActionProgress, Choice, Reviewed
from dedup.review import audit_trail
from dedup.review.edits import Edit, SeenRow, entry_for
from dedup.review.ledger import Ledger
from dedup.review.redaction import with_statuses
from tests.report.builders import document, findings

KEEPER, COPY, THIRD = document(1), document(2), document(3)


class Desk:
    """Decides as the review app does: on the row as it stands now, unless an earlier revision is given."""

    def __init__(self, index):
        self.index = index

    @property
    def ledger(self):
        return audit_trail.read_ledger(self.index)

    def seen(self, copy, keeper, revision):
        revision = self.status(copy, keeper).revision if revision is None else revision
        return [SeenRow(Reviewed.of(copy), Reviewed.of(keeper), revision)]

    def decide(self, choice, copy=COPY, keeper=KEEPER, reviewer="Ana", note=None, revision=None):
        rows = self.seen(copy, keeper, revision)
        return audit_trail.record_all(self.index, [Edit(row, choice, reviewer, note=note) for row in rows], "test")

    def approve(self, approver="Ben", keeper=KEEPER, revision=None):
        rows = self.seen(COPY, keeper, revision)
        return audit_trail.record_all(self.index, [Edit(row, approver=approver) for row in rows], "test")

    def annotate(self, note, copy=COPY, revision=None):
        edit = Edit(self.seen(copy, KEEPER, revision)[0], note=note)
        return audit_trail.record(self.index, audit_trail.read_ledger(self.index), edit, "test")

    def finish(self, decision, result="", progress=ActionProgress.DONE):
        return audit_trail.record_progress(self.index, [(decision, result)], progress, origin="test")

    def status(self, copy=COPY, keeper=KEEPER):
        return self.ledger.status(copy, keeper)

    def choice(self, copy=COPY, keeper=KEEPER):
        decision = self.status(copy, keeper).decision
        return decision and decision.choice


@pytest.fixture
def desk(tmp_path):
    with open_index(tmp_path, create=True) as index:
        yield Desk(index)


def test_a_verdict_belongs_to_the_two_texts_in_either_order(desk):
    desk.decide(Choice.NOT_A_DUPLICATE)
    assert desk.status(KEEPER, COPY).settled
    assert desk.status(document(9, text="text 2", saved="elsewhere"), KEEPER).settled
    assert not desk.status(COPY, THIRD).settled


def test_neither_a_new_copy_nor_the_keeper_inherits_an_action(desk):
    twin = document(9, text="text 1")
    desk.decide(Choice.ARCHIVE, twin)
    assert desk.choice(twin) is Choice.ARCHIVE
    assert desk.choice(document(10, text="text 1")) is None
    assert desk.choice(KEEPER, twin) is None
    assert desk.choice(replace(twin, id=11)) is None


def test_an_action_follows_both_documents_through_renames(desk):
    desk.decide(Choice.ARCHIVE)
    assert desk.status(document(2, "Moved/new name.docx"), document(1, "Moved/keeper.docx")).settled


@pytest.mark.parametrize("choice", [Choice.ARCHIVE, Choice.MARK_AS_DRAFT, Choice.MERGE])
@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ((COPY, document(3, text="text 1")), "another document has become the keeper"),
        ((COPY, document(1, saved="without its picture")), "the keeper has been saved again"),
        ((COPY, document(1, guesses=1)), "the keeper may have been replaced"),
        ((document(2, guesses=1), KEEPER), "this file may have been replaced"),
    ],
)
def test_an_action_holds_only_for_the_two_files_that_were_reviewed(desk, choice, pair, cause):
    desk.decide(choice, note="checked")
    desk.approve()
    status = desk.status(*pair)
    assert (status.decision, status.note) == (None, "checked") and cause in status.flag
    desk.decide(choice, *pair)
    assert not desk.status(*pair).decision.approved


def test_a_verdict_on_one_copy_does_not_cancel_the_action_on_its_twin(desk):
    twin = document(9, text="text 2")
    desk.decide(Choice.ARCHIVE)
    desk.decide(Choice.KEEP_BOTH, twin)
    assert (desk.choice(), desk.choice(twin)) == (Choice.ARCHIVE, Choice.KEEP_BOTH)


def test_an_inherited_verdict_can_be_taken_back_for_one_row(desk):
    twin = document(9, text="text 2")
    desk.decide(Choice.KEEP_BOTH)
    desk.decide(None, twin)
    assert (desk.choice(), desk.choice(twin)) == (Choice.KEEP_BOTH, None)


@pytest.mark.parametrize("choice", [Choice.KEEP_BOTH, Choice.ARCHIVE])
@pytest.mark.parametrize("pair", [(document(2, text="edited"), KEEPER), (COPY, document(1, text="edited"))])
def test_a_settled_pair_reopens_with_its_note_when_either_text_changes(desk, choice, pair):
    desk.decide(choice, note="checked with legal")
    status = desk.status(*pair)
    assert (status.decision, status.note) == (None, "checked with legal")
    assert status.flag.startswith("Reopened")
    desk.decide(choice, *pair)
    assert desk.status(*pair).settled
    assert desk.status(*pair).note == "checked with legal"


def test_saving_a_file_again_reopens_a_move_but_not_a_verdict(desk):
    saved_again = document(2, saved="again")
    desk.decide(Choice.KEEP_BOTH)
    assert desk.status(saved_again).settled
    desk.decide(Choice.ARCHIVE)
    assert "saved again" in desk.status(saved_again).flag


def test_kept_both_outlasts_an_edit_but_not_another_decision(desk):
    desk.decide(Choice.KEEP_BOTH)
    assert desk.ledger.kept_both() == {frozenset({1, 2})}
    desk.decide(Choice.NOT_A_DUPLICATE, KEEPER, COPY)
    assert desk.ledger.kept_both() == set()


def test_two_documents_cannot_be_archived_in_favour_of_each_other(desk):
    desk.decide(Choice.ARCHIVE)
    assert "other document is marked “Archive”" in desk.status(KEEPER, COPY).flag
    desk.decide(Choice.ARCHIVE, KEEPER, COPY)
    assert [action.copy.id for action in desk.ledger.actions()] == [KEEPER.id]


def test_a_chosen_keeper_stays_until_a_later_one_is_chosen(desk):
    desk.decide(Choice.KEEP_INSTEAD)
    desk.decide(Choice.ARCHIVE, KEEPER, COPY)
    assert desk.ledger.pinned([]) == {COPY.id: 1}
    desk.decide(Choice.KEEP_INSTEAD, KEEPER, COPY)
    assert desk.ledger.pinned([]) == {COPY.id: 1, KEEPER.id: 3}
    assert desk.choice() is None


def test_a_finished_merge_pins_the_merged_file(desk):
    [merge] = desk.decide(Choice.MERGE)
    desk.finish(merge, "draft.docx", ActionProgress.DRAFTED)
    assert (desk.ledger.pinned([THIRD]), len(desk.ledger.actions())) == ({}, 1)
    desk.finish(merge, THIRD.name)
    assert (desk.ledger.pinned([THIRD]), desk.ledger.actions()) == ({THIRD.id: 3}, [])


def test_a_move_is_authorised_once(desk):
    desk.finish(*desk.decide(Choice.ARCHIVE))
    desk.annotate("a late remark")
    desk.decide(Choice.ARCHIVE, revision=0)
    assert desk.ledger.actions() == []


def test_progress_on_a_decision_that_has_changed_overrides_nothing(desk):
    [archive] = desk.decide(Choice.ARCHIVE)
    desk.decide(Choice.KEEP_BOTH)
    desk.finish(archive)
    assert desk.choice() is Choice.KEEP_BOTH
    assert "being carried out" in desk.status().flag


def test_an_approval_needs_a_second_person_and_ends_with_its_decision(desk):
    desk.decide(Choice.ARCHIVE, reviewer="Ana Silva")
    desk.approve(" ana  SILVA")
    assert not desk.status().decision.approved
    desk.approve("Ben")
    desk.approve("Ana Silva")
    desk.annotate("a remark")
    assert desk.status().decision.approved
    desk.decide(Choice.MARK_AS_DRAFT)
    assert desk.status().decision.approver == ""


def test_an_approval_given_against_one_keeper_never_counts_against_another(desk):
    twin = document(3, text="text 1")
    desk.decide(Choice.ARCHIVE)
    desk.decide(Choice.ARCHIVE, keeper=twin)
    [entry] = desk.approve(revision=1)
    assert entry.problem and not desk.status(COPY, twin).decision.approved


def test_a_late_copy_of_a_decision_that_was_taken_back_is_a_conflict(desk):
    desk.decide(Choice.ARCHIVE)
    desk.decide(None)
    [entry] = desk.decide(Choice.ARCHIVE, revision=0)
    assert entry.problem and desk.ledger.actions() == []


@pytest.mark.parametrize("choice", [Choice.ARCHIVE, Choice.MARK_AS_DRAFT])
def test_a_finished_merge_outlasts_the_archiving_of_its_parts_and_the_undo_of_that(desk, choice):
    desk.finish(*desk.decide(Choice.MERGE), THIRD.name)
    desk.finish(*desk.decide(choice, keeper=THIRD))
    desk.decide(None, keeper=THIRD)
    assert list(desk.ledger.pinned([THIRD])) == [THIRD.id]


def test_clearing_a_finished_merge_itself_takes_it_back(desk):
    desk.finish(*desk.decide(Choice.MERGE), THIRD.name)
    desk.decide(None)
    assert desk.ledger.merged() == []


def test_an_approval_of_an_earlier_decision_is_a_conflict(desk):
    desk.decide(Choice.MARK_AS_DRAFT)
    desk.decide(Choice.ARCHIVE)
    [entry] = desk.approve(revision=1)
    assert entry.problem
    assert not desk.status().decision.approved


def test_a_conflict_is_shown_and_holds_the_action_back_until_someone_has_seen_it(desk):
    desk.decide(Choice.ARCHIVE)
    desk.decide(Choice.KEEP_BOTH, reviewer="Ben", note="still in use", revision=0)
    desk.annotate("written before the conflict", revision=1)
    assert desk.choice() is Choice.ARCHIVE
    assert all(word in desk.status().flag for word in ("Ben", "Keep both", "still in use"))
    assert (desk.ledger.actions(), len(desk.ledger.disputed())) == ([], 1)
    desk.decide(Choice.ARCHIVE)
    assert desk.status().settled
    assert len(desk.ledger.actions()) == 1


def test_two_people_who_agree_are_not_in_conflict_and_keep_both_notes(desk):
    desk.decide(Choice.ARCHIVE, note="old")
    desk.decide(Choice.ARCHIVE, reviewer="Ben", note="unused", revision=0)
    assert desk.status().settled
    assert (desk.status().decision.reviewer, desk.status().note) == ("Ana", "old\nunused")


def test_a_late_note_on_an_outdated_text_leaves_the_newer_decision(desk):
    edited = document(2, text="edited")
    desk.decide(Choice.ARCHIVE, edited)
    desk.annotate("from last week's workbook", revision=0)
    assert desk.choice(edited) is Choice.ARCHIVE


def test_settled_rows_go_below_and_decisions_without_a_row_are_listed(desk):
    desk.decide(Choice.KEEP_BOTH)
    desk.decide(Choice.ARCHIVE, document(8), document(9))
    found = with_statuses(findings([KEEPER, COPY, THIRD], [document(4), document(5)]), desk.ledger, Ledger.status)
    assert [found.documents[row.document].id for row in found.rows] == [3, 5, 2]
    assert [entry.copy.id for entry in desk.ledger.without_row(found)] == [8]


SIDES = [Reviewed.of(side) for side in (KEEPER, COPY, THIRD, document(4, text="text 2"))]
STEPS = st.tuples(st.permutations(SIDES), st.sampled_from([*Choice, None]), st.booleans())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(STEPS, max_size=10))
def test_an_informed_choice_holds_and_a_conflict_changes_no_decision(steps):
    ledger = Ledger()
    for (copy, keeper, *_), choice, informed in steps:
        before = ledger.status(copy, keeper)
        entry = entry_for(Edit(SeenRow(copy, keeper, before.revision if informed else 0), choice, "Ana"), ledger)
        if entry:
            ledger.add(replace(entry, number=ledger.revision + 1))
        after = ledger.status(copy, keeper)
        if entry and entry.problem:
            assert not informed
            assert after.decision == before.decision
            assert after.flag
        elif informed:
            assert (after.decision.choice if after.decision else None) == choice
            assert after.settled == (choice is not None)
        moved = [action.copy.id for action in ledger.actions() if action.choice is not Choice.KEEP_BOTH]
        assert len(moved) == len(set(moved))
