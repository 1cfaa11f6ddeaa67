"""`dedup apply`: making a plan from the decisions in force, and carrying it out."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dedup.actions import runs
from dedup.actions.checks import FileChecker
from dedup.actions.execution import carry_out
from dedup.actions.journal import Journal
from dedup.actions.manifest import write_to_do
from dedup.actions.plan import DecidedPair, Plan, RefusedError
from dedup.actions.planner import plan_for
from dedup.errors import DedupError
from dedup.index import Index, open_index, records, scan_lock, texts
from dedup.model.progress import Progress
from dedup.review.workbook_import import import_saved_workbooks
from dedup.settings import Settings


class Applied(NamedTuple):
    plan: Plan  # as it turned out, if it was carried out
    run: Path | None  # the folder with the journal and the manifest
    interrupted: list[str]  # earlier runs that were cut short
    notices: list[str]


def apply_decisions(settings: Settings, archive: str, confirmed: bool, progress: Progress) -> Applied:
    state = Path(settings.state)
    with open_index(state) as index, scan_lock(state):
        notices = import_saved_workbooks(index, settings)
        journals = runs.find_journals([archive, *runs.known_archives(index)], state)
        interrupted = [journal for journal in journals if runs.is_unfinished(journal)]
        for journal in interrupted if confirmed else ():
            runs.close_run(journal, index)
        ours = [journal for journal in interrupted if runs.belongs_to(journal, index)]
        unreported = [step for journal in ours for step in journal.taken[journal.reported :]]
        checker = FileChecker()
        plan = plan_for(index, settings, archive, checker, {it.decision.number for it in unreported if it.decision})
        names = [journal.folder.name for journal in interrupted]
        if not (confirmed and plan.has_work):
            return Applied(plan, None, names, notices)

        # Going on with an interrupted run lets one undo put all of it back.
        resumable = (journal for journal in ours if journal.archive == Path(archive) and not journal.undone)
        journal = next(resumable, None) or Journal.begin(Path(archive), state, index.identity)
        records.put(index, runs.ARCHIVES, archive, True)
        if plan.to_do:
            write_to_do(journal.folder, plan.to_do)
        with runs.closing_run(journal, index):
            outcome = carry_out(plan, journal, checker, partial(_merge_draft, index), progress)
        return Applied(outcome, journal.folder, names, notices)


def _merge_draft(index: Index, decided: DecidedPair) -> bytes:
    from dedup.actions.merge_draft.documents import write_draft

    _, copy, keeper = decided
    with TemporaryDirectory(dir=index.path.parent) as folder:
        draft = Path(folder, "draft.docx")
        try:
            write_draft(draft, keeper, texts.text_of(index, keeper.text_id), copy, texts.text_of(index, copy.text_id))
        except DedupError as error:
            raise RefusedError(str(error)) from error
        return draft.read_bytes()
