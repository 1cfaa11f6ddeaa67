"""Publishing a dated workbook where the team can read it, when there is something new in it."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from dedup.files import file_stamp
from dedup.index import Index, records
from dedup.model.findings import Findings
from dedup.report.linked_from import inbound_links, link_marks
from dedup.report.output import writing
from dedup.report.view import team_view
from dedup.report.workbook import write_workbook
from dedup.review import known_workbooks
from dedup.review.ledger import Ledger
from dedup.review.redaction import DecisionRedactor
from dedup.settings import Settings
from dedup.visibility import Policy, Visible

TEAM_MODE = 0o664  # reviewers save their decisions in it; the folder's own rights say who gets that far
_PUBLISHED = "published"


class _Edition(Struct):
    path: str
    fingerprint: str


def publish(index: Index, findings: Findings, ledger: Ledger, settings: Settings) -> Path | None:
    """Write and return a new workbook, or None if the last still says the same. No published file is rewritten."""
    folder = Path(settings.publish).absolute()
    view = team_view(settings, index.identity)
    series = "\n".join((str(folder), *sorted(findings.scan.sources)))
    team = Policy(settings, findings.scan).team
    findings = DecisionRedactor(Visible(findings, team)).with_statuses(ledger)
    digest = sha256()
    for fact in _facts(findings, (view.links, view.identity, team.quotable)):
        digest.update(ascii(fact).encode())
    fingerprint = digest.hexdigest()
    last = records.get(index, _PUBLISHED, series, _Edition)
    if last and last.fingerprint == fingerprint and file_stamp(Path(last.path)):
        return None
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        path = known_workbooks.dated_path(folder, known_workbooks.FOR_TEAM)
        write_workbook(path, findings, view, mode=TEAM_MODE)
        known = known_workbooks.as_written(path, replaceable=False)
    with index.transaction():
        known_workbooks.remember(index, path, known)
        records.put(index, _PUBLISHED, series, _Edition(str(path), fingerprint))
    return path


def _facts(findings: Findings, options: object) -> Iterator[object]:
    """Yield what makes a workbook new: not scores, which move with the corpus, nor Changes, which empties next scan."""
    yield options
    yield findings.scan.faults, bool(findings.scan.unread)
    documents = findings.documents
    for document in documents:
        yield document.name, document.status.value
    yield from sorted((*sorted((pair.a, pair.b)), pair.relation.value) for pair in findings.pairs)
    for row in sorted(findings.rows, key=lambda row: row.document):
        copy, other, status = documents[row.document], documents[row.other], row.status
        decided = status.decision.number if status.decision else 0
        yield copy.guesses, other.guesses, *link_marks(inbound_links(findings, row.document))
        yield copy.id, copy.digest, other.id, other.digest, row.advice.value, row.role.value, status.revision, decided
    yield from sorted((passage.text, len(passage.places)) for passage in findings.passages)
    for page in findings.web:
        yield page.url, page.status, page.fixes
