"""`dedup report`, and the outputs that a scan writes in the same way."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from dedup.errors import DedupError, UsageError
from dedup.files import make_private_folder, printable
from dedup.findings.arrangement import with_chosen_keepers
from dedup.findings.team_part import team_part
from dedup.index import Index, open_index, scan_lock
from dedup.index.scopes import last_findings
from dedup.model.findings import Findings
from dedup.protection import checked_policy
from dedup.report.exports import write_exports
from dedup.report.folders import prepare_out
from dedup.report.output import output_file, writing
from dedup.report.totals import totals
from dedup.report.view import team_view
from dedup.report.workbook import write_workbook
from dedup.review.audit_trail import read_ledger
from dedup.review.known_workbooks import FOR_TEAM, REPORT, as_written, dated_path, remember
from dedup.review.publication import TEAM_MODE, publish
from dedup.review.redaction import DecisionRedactor
from dedup.review.report_file import remove_old_siblings, with_notices, write_report
from dedup.review.workbook_import import import_saved_workbooks
from dedup.rights import OWNER_ONLY, check_private
from dedup.settings import Settings
from dedup.sources.names import last_part, within
from dedup.visibility import Visible


class WrittenOutputs(Struct):
    report: Path  # report.xlsx, or its dated sibling
    findings: Findings  # as reported: with the latest decisions, and with notices about workbooks in `scan.notices`
    exports: list[Path] = []
    published: Path | None = None  # only if a new one was written
    publishing_failure: str = ""


def rewrite_report(settings: Settings, folder: str | None, top: int | None, target: Path | None) -> Path:
    """Write the last scan's workbook, or a team's part of it."""
    state = Path(settings.state)
    with open_index(state) as index:
        findings = last_findings(index, settings)
        if folder or top or target:
            return write_team_report(index, findings, settings, folder, top, target)
        with scan_lock(state):  # a scan would be writing the same files
            prepare_out(settings)
            checked_policy(index, settings, findings)
            return write_outputs(index, findings, replace(settings, publish="")).report


def write_outputs(index: Index, findings: Findings, settings: Settings, notices: Sequence[str] = ()) -> WrittenOutputs:
    """Import any last edits, and write every output but summary.json, which is left to `write_summary`.

    The notices, from an earlier `import_saved_workbooks`, are for the owner: they are neither published nor stored.
    """
    noted = with_notices(findings, [*findings.scan.notices, *notices])
    written = WrittenOutputs(*write_report(index, noted, settings, _out(settings) / REPORT))
    remove_old_siblings(index, written.report)
    written.exports = write_exports(index, written.findings, settings, _out(settings))
    if settings.publish:
        try:
            for_readers = replace(written.findings, scan=findings.scan)
            written.published = publish(index, for_readers, read_ledger(index), settings)
        except DedupError as error:  # the team's share may be down, and monitoring needs summary.json all the more
            written.publishing_failure = f"Nothing was published. {error}"
    return written


def write_summary(findings: Findings, settings: Settings, written: WrittenOutputs) -> Path:
    scan, counts = findings.scan, totals(written.findings)
    summary = {
        "version": scan.version,
        "started": datetime.fromtimestamp(scan.started, UTC).isoformat(timespec="seconds"),
        "sources": scan.sources,
        **counts._asdict(),
        "extracted": scan.extracted,
        "unread": scan.unread,
        "scale": scan.scale,
        "faults": to_builtins(scan.faults),
        "notices": list(dict.fromkeys((*scan.notices, *written.findings.scan.notices))),
        "report": str(written.report),
        "published": str(written.published) if written.published else None,
        "publishing_failure": written.publishing_failure or None,
        "exports": [str(path) for path in written.exports],
        "seconds": {step: round(seconds, 3) for step, seconds in scan.seconds.items()},
        "settings": scan.settings,
    }
    path = _out(settings) / "summary.json"
    with output_file(path) as temporary:
        # ASCII, so that it reads the same in whichever encoding a monitoring script assumes.
        temporary.write_text(json.dumps(_printable_all(summary), indent=2) + "\n", encoding="ascii")
    return path


def write_team_report(
    index: Index, findings: Findings, settings: Settings, folder: str | None, top: int | None, target: Path | None
) -> Path:
    """Write the owner's whole report or, with `folder` or `top`, a team's part under the rules for publishing."""
    if folder is None and top is None:
        report = (target or _out(settings) / REPORT).absolute()
        with writing(report):
            check_private(report.parent, "the whole report", "--to", settings.folders.private)
        return write_report(index, findings, settings, report)[0]
    team = checked_policy(index, settings, findings).team
    if folder and team.hidden.holds(folder):
        raise UsageError(f"{printable(folder)} is restricted, so it has no part for a team. See the whole report.")
    if folder and not any(within(document.name, (folder,)) for document in findings.documents):
        raise UsageError(f"The last scan found no document in {printable(folder)}. Check the folder's path.")
    if target and target.exists():
        raise UsageError(f"{printable(str(target))} exists, and someone may be editing it. Choose another name.")
    import_saved_workbooks(index, settings)
    ledger = read_ledger(index)
    chosen = with_chosen_keepers(findings, ledger.pinned(findings.documents))
    findings = team_part(DecisionRedactor(Visible(chosen, team)).with_statuses(ledger), folder, top)
    groups = f"the first {top:,} groups" if top else "the groups"
    scope = f"This part shows only {groups} that involve {folder}." if folder else f"This part shows only {groups}."
    label = re.sub(r"\W+", "-", printable(last_part(folder)))[:40].strip("-") if folder else "top"
    path = target.absolute() if target else dated_path(_out(settings), f"{FOR_TEAM}-{label}")
    view = team_view(settings, index.identity, scope)
    write_workbook(path, findings, view, mode=TEAM_MODE if target else OWNER_ONLY)
    remember(index, path, as_written(path, replaceable=False))
    return path


def _out(settings: Settings) -> Path:
    out = Path(settings.out).absolute()
    with writing(out):
        return make_private_folder(out)


def _printable_all(value: Any) -> Any:
    if isinstance(value, dict):
        return {_printable_all(key): _printable_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable_all(item) for item in value]
    return printable(value) if isinstance(value, str) else value
