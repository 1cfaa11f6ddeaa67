"""Replacing the owner's workbook without ever writing over a reviewer's work."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from dedup.files import file_stamp, printable
from dedup.findings.arrangement import with_chosen_keepers
from dedup.index import Index
from dedup.model.findings import Findings
from dedup.report.output import writing
from dedup.report.view import View
from dedup.report.workbook import write_workbook
from dedup.review import known_workbooks
from dedup.review.audit_trail import read_ledger
from dedup.review.ledger import Ledger
from dedup.review.redaction import explain_restricted_keeper, with_statuses
from dedup.review.workbook_import import import_if_saved, import_saved_workbooks
from dedup.settings import Settings
from dedup.visibility import Policy

ATTEMPTS = 3  # at replacing a report that someone keeps saving


def write_report(index: Index, findings: Findings, settings: Settings, report: Path) -> tuple[Path, Findings]:
    """Write the workbook under a dated name, and then let it replace the report unless someone is using that."""
    view, notices = View.of(settings, index.identity), list(findings.scan.notices)
    for attempt in range(1, ATTEMPTS + 1):
        notices += import_if_saved(index, report, replaceable=True) + import_saved_workbooks(index, settings)
        ledger, stamp = read_ledger(index), file_stamp(report)
        findings = with_notices(_with_decisions(findings, ledger, settings), notices)
        with writing(report):
            sibling = known_workbooks.dated_path(report.parent, report.stem)
            write_workbook(sibling, findings, view, ledger.without_row(findings))
            known = known_workbooks.as_written(sibling, replaceable=True)
            if _try_replace(index, report, sibling):
                known_workbooks.remember(index, report, known)
                return report, findings
            if file_stamp(report) == stamp or attempt == ATTEMPTS:
                break
            sibling.unlink()  # it lacks what has just been saved
    known_workbooks.remember(index, sibling, replace(known, replaceable=False, spare=True))
    in_use = f"{report.name} is open or in use, so this report is {sibling.name}. Edits in both are taken in."
    return sibling, with_notices(findings, [*notices, printable(in_use)])


def _try_replace(index: Index, report: Path, new: Path) -> bool:
    """Replace the report, unless it is open or was saved since it was last imported. Tell whether that worked."""
    known = known_workbooks.recall(index, report)
    if report.exists() and (known_workbooks.is_open(report) or known is None or known.stamp != file_stamp(report)):
        return False
    try:
        new.replace(report)
    except PermissionError:  # how Windows says that it is open
        return False
    return True


def _with_decisions(findings: Findings, ledger: Ledger, settings: Settings) -> Findings:
    policy, chosen = Policy(settings, findings.scan), with_chosen_keepers(findings, ledger.pinned(findings.documents))
    return with_statuses(
        chosen, ledger, lambda ledger, *row: explain_restricted_keeper(policy, ledger.status(*row), ledger, *row)
    )


def with_notices(findings: Findings, notices: Sequence[str]) -> Findings:
    return replace(findings, scan=replace(findings.scan, notices=list(dict.fromkeys(notices))))


def remove_old_siblings(index: Index, current: Path) -> None:
    """Remove the earlier dated reports that nobody has ever saved."""
    for path in known_workbooks.siblings(current.parent):
        known = known_workbooks.recall(index, path)
        if path != current and known and known.spare and known.stamp == file_stamp(path):
            with suppress(OSError):
                if not known_workbooks.is_open(path):
                    path.unlink()
                    known_workbooks.forget(index, path)
