"""Writes a scan's outputs without ever writing over a reviewer's work."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from dedup.errors import DedupError, UsageError
from dedup.files import printable, private_folder, within
from dedup.findings.arrangement import with_chosen_keepers
from dedup.findings.team_part import part
from dedup.index import Index, decisions, records
from dedup.model.findings import Findings
from dedup.protection import checked_policy
from dedup.report.exports import export_tables, write_csv, write_json
from dedup.report.output import output_file, writing
from dedup.report.totals import totals
from dedup.report.view import View, last_part
from dedup.report.workbook import write_workbook
from dedup.review import known_workbooks
from dedup.review.audit_trail import read_ledger
from dedup.review.ledger import Ledger
from dedup.review.publication import TEAM_MODE, publish
from dedup.review.redaction import with_standings
from dedup.review.workbook_import import take_in_workbook, take_in_workbooks
from dedup.rights import OWNER_ONLY, check_private
from dedup.settings import Settings
from dedup.visibility import Policy, Visible, team_view

ATTEMPTS = 3  # at replacing a report that someone keeps saving
_EXPORTS = "exports"
_TABLE_WRITERS = {"csv": write_csv, "json": write_json}


class Written(Struct):
    report: Path  # report.xlsx, or its dated sibling
    findings: Findings  # as reported: with the latest decisions, and with notices about workbooks in `scan.notices`
    exports: list[Path] = []
    published: Path | None = None  # only if a new one was written
    publishing_failure: str = ""


def write_outputs(index: Index, findings: Findings, settings: Settings, notices: Sequence[str] = ()) -> Written:
    """Takes in any last edits first. Only summary.json is left to `write_summary`.

    The notices, from an earlier `take_in_workbooks`, are for the owner: they are neither published nor stored.
    """
    noted = _with_notices(findings, [*findings.scan.notices, *notices])
    written = _write_report(index, noted, settings, _out(settings) / known_workbooks.REPORT)
    _remove_old_siblings(index, written.report)
    written.exports = _write_exports(index, written.findings, settings)
    if settings.publish:
        try:
            for_readers = replace(written.findings, scan=findings.scan)
            written.published = publish(index, for_readers, read_ledger(index), settings)
        except DedupError as error:  # the team's share may be down, and monitoring needs summary.json all the more
            written.publishing_failure = f"Nothing was published. {error}"
    return written


def write_summary(findings: Findings, settings: Settings, written: Written) -> Path:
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
        "seconds": {stage: round(seconds, 3) for stage, seconds in scan.seconds.items()},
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
    """The whole report is the owner's. A part of it is for a team, and so follows the rules for publishing."""
    if folder is None and top is None:
        report = (target or _out(settings) / known_workbooks.REPORT).absolute()
        with writing(report):
            check_private(report.parent, "the whole report", "--to", settings.folders.private)
        return _write_report(index, findings, settings, report).report
    team = checked_policy(index, settings, findings).team
    if folder and team.hidden.holds(folder):
        raise UsageError(f"{printable(folder)} is restricted, so it has no part for a team. See the whole report.")
    if folder and not any(within(document.name, (folder,)) for document in findings.documents):
        raise UsageError(f"The last scan found no document in {printable(folder)}. Check the folder's path.")
    if target and target.exists():
        raise UsageError(f"{printable(str(target))} exists, and someone may be editing it. Choose another name.")
    take_in_workbooks(index, settings)
    ledger = read_ledger(index)
    chosen = with_chosen_keepers(findings, ledger.pinned(findings.documents))
    findings = part(Visible(chosen, team).with_standings(ledger), folder, top)
    groups = f"the first {top:,} groups" if top else "the groups"
    scope = f"This part shows only {groups} that involve {folder}." if folder else f"This part shows only {groups}."
    label = re.sub(r"\W+", "-", printable(last_part(folder)))[:40].strip("-") if folder else "top"
    path = (
        target.absolute()
        if target
        else known_workbooks.dated_path(_out(settings), f"{known_workbooks.FOR_TEAM}-{label}")
    )
    view = team_view(settings, index.identity, scope)
    write_workbook(path, findings, view, mode=TEAM_MODE if target else OWNER_ONLY)
    known_workbooks.remember(index, path, known_workbooks.as_written(path, replaceable=False))
    return path


def _out(settings: Settings) -> Path:
    out = Path(settings.out).absolute()
    with writing(out):
        return private_folder(out)


def _write_report(index: Index, findings: Findings, settings: Settings, report: Path) -> Written:
    """The workbook is finished under a dated name, and takes the report's place only if nobody has a claim on that."""
    view, notices = View.of(settings, index.identity), list(findings.scan.notices)
    for attempt in range(1, ATTEMPTS + 1):
        notices += take_in_workbook(index, report, replaceable=True) + take_in_workbooks(index, settings)
        ledger, stamp = read_ledger(index), known_workbooks.stamp(report)
        findings = _with_notices(_as_decided(findings, ledger, settings), notices)
        with writing(report):
            sibling = known_workbooks.dated_path(report.parent, report.stem)
            write_workbook(sibling, findings, view, ledger.without_row(findings))
            known = known_workbooks.as_written(sibling, replaceable=True)
            if _replaced(index, report, sibling):
                known_workbooks.remember(index, report, known)
                return Written(report, findings)
            if known_workbooks.stamp(report) == stamp or attempt == ATTEMPTS:
                break
            sibling.unlink()  # it lacks what has just been saved
    known_workbooks.remember(index, sibling, replace(known, replaceable=False, spare=True))
    in_use = f"{report.name} is open or in use, so this report is {sibling.name}. Edits in both are taken in."
    return Written(sibling, _with_notices(findings, [*notices, printable(in_use)]))


def _replaced(index: Index, report: Path, new: Path) -> bool:
    known = known_workbooks.recall(index, report)
    if report.exists() and (
        known_workbooks.is_open(report) or known is None or known.stamp != known_workbooks.stamp(report)
    ):
        return False
    try:
        new.replace(report)
    except PermissionError:  # how Windows says that it is open
        return False
    return True


def _as_decided(findings: Findings, ledger: Ledger, settings: Settings) -> Findings:
    policy = Policy(settings, findings.scan)
    return with_standings(
        with_chosen_keepers(findings, ledger.pinned(findings.documents)),
        ledger,
        lambda ledger, copy, other: policy.explained(ledger.standing(copy, other), ledger, copy, other),
    )


def _with_notices(findings: Findings, notices: Sequence[str]) -> Findings:
    return replace(findings, scan=replace(findings.scan, notices=list(dict.fromkeys(notices))))


def _remove_old_siblings(index: Index, current: Path) -> None:
    """Only those that nobody has ever saved."""
    for path in known_workbooks.siblings(current.parent):
        known = known_workbooks.recall(index, path)
        if path != current and known and known.spare and known.stamp == known_workbooks.stamp(path):
            with suppress(OSError):
                if not known_workbooks.is_open(path):
                    path.unlink()
                    known_workbooks.forget(index, path)


def _write_exports(index: Index, findings: Findings, settings: Settings) -> list[Path]:
    out, view = _out(settings), View.of(settings)
    trail = decisions.trail(index) if settings.export else []
    paths = []
    for ending in dict.fromkeys(settings.export):
        if ending == "pdf":
            from dedup.report.pdf import write_pdf

            paths.append(out / "report.pdf")
            with writing(paths[-1]):
                write_pdf(paths[-1], findings, view, trail)
            continue
        for name, table in export_tables(findings, view, trail).items():
            paths.append(out / f"{name}.{ending}")
            _TABLE_WRITERS[ending](paths[-1], table)
    _remove_stale_exports(index, out, paths)
    return paths


def _remove_stale_exports(index: Index, out: Path, current: Sequence[Path]) -> None:
    """An earlier run's export would pass for this one's. A file that someone has saved since is theirs, and stays."""
    earlier = records.get(index, _EXPORTS, str(out), dict[str, known_workbooks.Stamp]) or {}
    stamps = {path.name: known_workbooks.stamp(path) for path in current}
    for name in earlier.keys() - stamps.keys():
        if known_workbooks.stamp(out / name) == earlier[name]:
            with writing(out / name):
                (out / name).unlink()
    if stamps != earlier:
        records.put(index, _EXPORTS, str(out), {name: stamp for name, stamp in stamps.items() if stamp})


def _printable_all(value: Any) -> Any:
    if isinstance(value, dict):
        return {_printable_all(key): _printable_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable_all(item) for item in value]
    return printable(value) if isinstance(value, str) else value
