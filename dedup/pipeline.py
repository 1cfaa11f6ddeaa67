"""A scan from top to bottom. The command line, the Python API and the review app all run this."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from dedup.analysis.history import earlier_findings, with_renamed_merges
from dedup.analysis.run import grouped, match_documents, with_changes
from dedup.analysis.scoring import check_method, mark_too_few_characters, method_notices
from dedup.commands.report import Written, write_outputs, write_summary, write_team_report
from dedup.errors import DamagedIndexError, ExitCode, UsageError
from dedup.extract import check_reading
from dedup.findings.keepers import Preferences
from dedup.findings.pairs import mark_too_short
from dedup.index import Index, damage, derived, has_index, open_index, scan_lock, scans, texts
from dedup.index.copies import tidy_up
from dedup.index.scopes import last_findings, scope_of, settings_as_stored
from dedup.ingest.inventory import missing_source
from dedup.ingest.run import Collection, Request, gather, purge, unknown_places, web_seeds
from dedup.match.methods import Method, chosen_method
from dedup.model.documents import Status, is_url
from dedup.model.findings import Findings, Scan
from dedup.model.progress import Progress
from dedup.protection import (
    check_folders,
    checked_policy,
    master_folders,
    names_of,
    with_earlier_protection,
)
from dedup.report.after_scan import run_after_scan
from dedup.report.folders import prepare_folders, prepare_out, remove_unfinished
from dedup.review.audit_trail import read_ledger
from dedup.review.index_repair import repair
from dedup.review.link_secrets import note_unlisted, revoke_removed
from dedup.review.workbook_import import take_in_workbooks
from dedup.settings import Settings
from dedup.settings.durations import seconds_of
from dedup.sources.areas import Area
from dedup.version import __version__
from dedup.visibility import Audience, Policy, check_not_renamed, former_secrets, kept_restrictions
from dedup.workers.runners import runner_for


class Outcome(NamedTuple):
    written: Written
    summary: Path
    hook_failure: str = ""

    @property
    def failures(self) -> list[str]:
        """What went wrong after the report was written."""
        return list(filter(None, [self.written.publishing_failure, self.hook_failure]))

    @property
    def exit_code(self) -> ExitCode:
        if self.written.findings.scan.faults:
            return ExitCode.UNREACHABLE
        return ExitCode.FAILED if self.failures else ExitCode.FINISHED


def scan(settings: Settings, progress: Progress, full: bool = False, deleted: Sequence[str] = ()) -> Outcome:
    method = _checked(settings)
    deadline = time.time() + seconds_of(settings.stop_after) if settings.stop_after else None
    prepare_folders(settings)
    state, request = Path(settings.state), Request(full, deleted, deadline)
    with scan_lock(state):
        remove_unfinished(settings)
        notices = repair(state) if has_index(state) and damage.is_marked(state) else []
        try:
            outcome = _scan_index(settings, method, request, progress, notices)
        except DamagedIndexError:
            outcome = _scan_index(settings, method, request, progress, repair(state) + notices)
    if settings.after_scan:
        return outcome._replace(hook_failure=run_after_scan(settings.after_scan, outcome.summary))
    return outcome


def _scan_index(
    settings: Settings, method: Method, request: Request, progress: Progress, notices: list[str]
) -> Outcome:
    with open_index(Path(settings.state), create=True) as index:
        if request.full and damage.is_damaged(index.path):
            raise DamagedIndexError
        return _scan(index, settings, method, request, progress, notices)


def _scan(
    index: Index, settings: Settings, method: Method, request: Request, progress: Progress, notices: list[str]
) -> Outcome:
    scope = scope_of(settings)
    settings = with_earlier_protection(index, settings, scope)
    run = Scan(
        list(scope.sources),
        time.time(),
        __version__,
        settings_as_stored(settings),
        method.scale,
        method.duplicate,
        method.similar,
    )
    with runner_for(settings) as runner:
        with _timed(run, "decisions"):
            notices += take_in_workbooks(index, settings)
            ledger = read_ledger(index)
            revoke_removed(index, settings)
            note_unlisted(index, settings)
        with _timed(run, "read"):
            notices += kept_restrictions(settings) + unknown_places(index, request.deleted)
            found = gather(index, runner, settings, run, request, progress)
            documents = found.documents
            notices += check_folders(index, settings, run, names_of(documents))
            team = Policy(settings, run).team
            mark_too_short(documents, method.min_words)
            mark_too_few_characters(index, documents, method.min_characters)
            texts.verify(index, [it.body for it in documents if it.status is Status.TOO_SHORT and it.body])
        with _timed(run, "match"):
            progress.begin("Comparing texts")
            if request.full:
                derived.forget_all(index)
            earlier = earlier_findings(index, scope)
            ledger = with_renamed_merges(index, ledger, earlier, documents)
            preferences = _preferences(master_folders(settings, run), team, found, earlier, ledger.pinned(documents))
            matched = match_documents(index, runner, documents, settings.match, method, preferences, team)
        with _timed(run, "group"):
            progress.begin("Forming groups")
            _note(run, found, earlier)
            run.notices += method_notices(settings.match, documents)
            findings = grouped(run, documents, matched, preferences, earlier)
            if earlier:
                check_not_renamed(settings, earlier, findings, request.deleted)
                run.former_secrets = former_secrets(earlier, findings)
            if earlier and not earlier.scan.is_lost:
                findings = with_changes(index, runner, findings, earlier, ledger, found.changed)
            findings = _with_web_rows(index, findings, found, settings)
            del earlier
    with _timed(run, "report"):
        progress.begin("Writing the report")
        written = write_outputs(index, findings, settings, notices)
    # Only now, so that a scan that dies before its report reports the same changes again.
    with _timed(run, "store"):
        with index.transaction():
            scans.save(index, scope, findings, matched.background)
            purge(index, found.gone, request.deleted, scope)
        tidy_up(index, erasing=bool(request.deleted))
    return Outcome(written, write_summary(findings, settings, written))


def report(settings: Settings, folder: str | None, top: int | None, target: Path | None) -> Path:
    """The last scan's workbook, or a team's part of it."""
    state = Path(settings.state)
    with open_index(state) as index:
        findings = last_findings(index, settings)
        if folder or top or target:
            return write_team_report(index, findings, settings, folder, top, target)
        with scan_lock(state):  # a scan would be writing the same files
            prepare_out(settings)
            checked_policy(index, settings, findings)
            return write_outputs(index, findings, replace(settings, publish="")).report


def _checked(settings: Settings) -> Method:
    """All that can be refused before any work is done or any folder made."""
    if not (settings.sources or settings.urls):
        raise UsageError("Name a folder to scan, as in `dedup scan FOLDER`, or list sources in dedup.toml.")
    if settings.match.across and len(settings.sources) < 2 and not settings.urls:
        raise UsageError("--across reports matches between sources, so it needs at least two.")
    web_seeds(settings)
    check_reading(settings.read)
    if not has_index(Path(settings.state)):  # with one, a missing source may be a share that is down
        for source in settings.sources:
            if not is_url(source) and not os.path.exists(source):
                raise missing_source(source)
    method = chosen_method(settings.match)
    check_method(settings.match, method)
    return method


def _preferences(
    masters: list[Area], team: Audience, found: Collection, earlier: Findings | None, chosen: dict[int, int]
) -> Preferences:
    incumbents = {earlier.documents[group.keeper].id for group in earlier.groups} if earlier else set()
    canonical = {}
    if found.web:
        from dedup.sources.web.pages import preferences

        canonical = preferences(found.web)
    return Preferences(masters, chosen, incumbents, canonical, team.hides())


def _note(run: Scan, found: Collection, earlier: Findings | None) -> None:
    run.previous = earlier.scan.started if earlier else None
    run.extracted, run.unread, run.notices = found.extracted, found.unread, found.notices


def _with_web_rows(index: Index, findings: Findings, found: Collection, settings: Settings) -> Findings:
    if found.web is None:
        return findings
    from dedup.sources.web.pages import with_web_rows

    return with_web_rows(index, findings, found.web, settings)


@contextmanager
def _timed(run: Scan, stage: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    run.seconds[stage] = time.perf_counter() - began
