"""A scan from top to bottom. The command line, the Python API and the review app all run this."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from dedup.actions.own_shortcuts import without_own
from dedup.analysis.history import earlier_findings, incumbents_of
from dedup.analysis.run import group_matches, mark_too_short, match_documents, with_changes
from dedup.commands.report import WrittenOutputs, write_outputs, write_summary
from dedup.errors import DamagedIndexError, ExitCode, UsageError
from dedup.extract.readers import check_read_settings
from dedup.findings.keepers import Preferences
from dedup.index import Index, derived, open_index, scan_lock, scans
from dedup.index.connection import check_index
from dedup.index.copies import tidy_up
from dedup.index.scopes import scope_of, settings_as_stored
from dedup.ingest.run import IngestResult, list_sources, purge, read_sources, unknown_place_notices
from dedup.match.methods import Method, check_method, chosen_method, method_notices
from dedup.model.features import CorpusModel
from dedup.model.findings import Findings, Scan
from dedup.model.progress import Progress
from dedup.protection import check_folders, is_plain_folder, master_folders, names_of, with_earlier_protection
from dedup.report.after_scan import run_after_scan
from dedup.report.folders import own_files, prepare_folders, remove_unfinished
from dedup.review import known_workbooks
from dedup.review.audit_trail import read_ledger
from dedup.review.index_repair import repair
from dedup.review.keepers import record_renamed_merges
from dedup.review.link_secrets import note_unlisted, revoke_removed
from dedup.review.rereading import carry_over_decisions, flag_moves_in_doubt
from dedup.review.workbook_import import import_saved_workbooks
from dedup.settings import Settings
from dedup.settings.durations import parse_duration
from dedup.site_audit.audit import SiteAudit
from dedup.sources.protocol import ScanRequest, load_source, roots_by_type
from dedup.version import __version__
from dedup.visibility import Policy, check_not_renamed, former_secrets, kept_restriction_notices
from dedup.workers import Runner
from dedup.workers.runners import runner_for


class ScanOutcome(NamedTuple):
    written: WrittenOutputs
    summary: Path
    hook_failure: str = ""

    @property
    def failures(self) -> list[str]:
        """The messages of the steps that failed after the report was written."""
        return list(filter(None, [self.written.publishing_failure, self.hook_failure]))

    @property
    def exit_code(self) -> ExitCode:
        if self.written.findings.scan.faults:
            return ExitCode.UNREACHABLE
        return ExitCode.FAILED if self.failures else ExitCode.FINISHED


def scan(settings: Settings, progress: Progress, full: bool = False, deleted: Sequence[str] = ()) -> ScanOutcome:
    method = _check_settings(settings)
    deadline = time.time() + parse_duration(settings.stop_after) if settings.stop_after else None
    prepare_folders(settings)
    state, request = Path(settings.state), ScanRequest(full, deleted, deadline)
    notices: list[str] = []  # for the owner alone; a second attempt keeps those of the first
    with scan_lock(state):
        remove_unfinished(settings)
        try:
            check_index(state, thoroughly=full)
            outcome = _scan(settings, method, request, progress, notices)
        except DamagedIndexError:
            outcome = _scan(settings, method, request, progress, repair(state) + notices)
    if settings.after_scan:
        return outcome._replace(hook_failure=run_after_scan(settings.after_scan, outcome.summary))
    return outcome


def _scan(
    settings: Settings, method: Method, request: ScanRequest, progress: Progress, notices: list[str]
) -> ScanOutcome:
    with open_index(Path(settings.state), create=True) as index:
        scope = scope_of(settings)
        settings = with_earlier_protection(index, settings, scope)
        stored = settings_as_stored(settings)
        run = Scan([*scope.sources], time.time(), __version__, stored, method.scale, method.duplicate, method.similar)

        with _timed(run, "decisions"):
            notices += import_saved_workbooks(index, settings)
            revoke_removed(index, settings)
            note_unlisted(index, settings)
        with runner_for(settings) as runner:
            with _timed(run, "read"):
                notices += kept_restriction_notices(settings) + unknown_place_notices(index, request.deleted)
                skip = [*own_files(settings), *map(str, known_workbooks.watched_paths(index, settings))]
                listed = list_sources(index, settings, request, skip, progress)
                run.links, run.shortcuts, run.faults = listed.links, listed.shortcuts, listed.faults
                run.repositories = listed.repositories
                check_folders(index, settings, run, listed.paths, is_plain_folder)  # before hours of reading
                found = read_sources(index, runner, listed, settings, request, progress)
                del listed  # over 100 MB for a million files
                run.faults, run.extracted, run.unread = found.faults, found.extracted, found.unread
                notices += check_folders(index, settings, run, names_of(found.documents))
                mark_too_short(index, found.documents, method)
            findings, corpus_model = _analyse(index, runner, settings, method, run, found, request, progress)

        with _timed(run, "report"):
            progress.begin("Writing the report")
            written = write_outputs(index, findings, settings, notices)
        # Stored last: if a scan dies before its report is written, the next one reports the same changes.
        with _timed(run, "store"):
            with index.transaction():
                scans.save(index, scope, findings, corpus_model)
                purge(index, found.gone, request.deleted, scope)
            tidy_up(index, erasing=bool(request.deleted))
        return ScanOutcome(written, write_summary(findings, settings, written))


def _analyse(
    index: Index,
    runner: Runner,
    settings: Settings,
    method: Method,
    run: Scan,
    found: IngestResult,
    request: ScanRequest,
    progress: Progress,
) -> tuple[Findings, CorpusModel]:
    """Match the documents, group them under keepers, and compare that with the scan before."""
    documents, team = found.documents, Policy(settings, run).team
    with _timed(run, "match"):
        progress.begin("Comparing texts")
        if request.full:
            derived.forget_all(index)
        earlier = earlier_findings(index, scope_of(settings))
        ledger = record_renamed_merges(index, read_ledger(index), earlier, documents)
        run.shortcuts = without_own(run.shortcuts, ledger.carried_out())
        audit = SiteAudit(found.pages, settings.web)
        preferences = Preferences(
            master=master_folders(settings, run),
            chosen=ledger.pinned(documents),
            incumbents=incumbents_of(earlier),
            canonical=audit.canonical_scores,
            is_hidden=team.hides(),
        )
        matched = match_documents(index, runner, documents, settings.match, method, preferences, team.may_quote)
        carry_over_decisions(index, earlier, documents)  # only now, as matching would have met a damaged text
    with _timed(run, "group"):
        progress.begin("Forming groups")
        run.notices = found.notices + method_notices(method, settings.match, documents)
        findings = group_matches(run, documents, matched, preferences, earlier)
        if earlier:
            check_not_renamed(settings, earlier, findings, request.deleted)
            flag_moves_in_doubt(index, earlier, findings)
            run.previous, run.former_secrets = earlier.scan.started, former_secrets(earlier, findings)
        if earlier and not earlier.scan.is_lost:
            findings = with_changes(index, runner, findings, earlier, ledger.kept_both(), found.change_times)
        return audit.add_web_rows(findings), matched.corpus_model


def _check_settings(settings: Settings) -> Method:
    """Validate the settings before any work is done or any folder made, and return the matching method."""
    if not (settings.sources or settings.urls):
        raise UsageError("Name a folder to scan, as in `dedup scan FOLDER`, or list sources in dedup.toml.")
    if settings.match.across and len(settings.sources) < 2 and not settings.urls:
        raise UsageError("--across reports matches between sources, so it needs at least two.")
    check_read_settings(settings.read)
    for source_type, roots in roots_by_type(settings.sources).items():
        load_source(source_type).check(roots, settings)
    method = chosen_method(settings.match)
    check_method(method, settings.match)
    return method


@contextmanager
def _timed(run: Scan, step: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    run.seconds[step] = time.perf_counter() - began
