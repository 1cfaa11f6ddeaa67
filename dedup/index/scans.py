"""The last findings for each set of sources, so that a trial on other sources leaves the nightly ones alone."""

from array import array
from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dedup.index.codec import T, decode_packed, encode_packed, name_bytes, name_text
from dedup.index.connection import Index
from dedup.model.decisions import RowStatus
from dedup.model.documents import Document
from dedup.model.features import CorpusModel
from dedup.model.findings import Findings, Passage, ReviewRow, Scan
from dedup.model.relations import Relation
from dedup.model.roles import Advice, Role

# Rows of 0.1.0 have advice and no role.
_ROLE_BY_ADVICE = {role.advice: role for role in reversed(Role)} | {
    Advice.REMOVE: Role.COPY,
    Advice.KEEP_BOTH: Role.EXPORT,
}
_ROLE_BY_RELATION = {Relation.CONTAINS: Role.PART, Relation.SAME_FORM: Role.RECORD}


class _Row(Struct, array_like=True, gc=False):
    document: int
    other: int
    advice: Advice
    group: int
    role: Role | None = None
    evidence: str = ""
    is_later: bool = False


class Scope(NamedTuple):
    sources: tuple[str, ...]  # sorted
    variant: str = ""  # tells apart scans of the same sources that select or compare differently


class StoredScan(NamedTuple):
    scope: Scope
    started: float


class _Head(Struct):
    """The findings without their bulk."""

    scan: Scan


def every(index: Index) -> list[StoredScan]:
    """List the stored scans, the latest first."""
    rows = index.connection.execute("SELECT sources, started FROM scans ORDER BY started DESC")
    return [StoredScan(_scope(sources), started) for sources, started in rows]


def save(index: Index, scope: Scope, findings: Findings, corpus_model: CorpusModel) -> None:
    text_ids = array("q", {document.text_id for document in findings.documents})
    with index.transaction():
        row = (_key(scope), findings.scan.started, text_ids.tobytes())
        index.connection.execute("REPLACE INTO scans VALUES (?, ?, ?)", row)
        _put(index, scope, "corpus model", corpus_model)
        _put_findings(index, scope, findings)


def findings_of(index: Index, scope: Scope, documents: list[Document] | None = None) -> Findings | None:
    with index.transaction(writing=False):
        findings: Findings | None = _get(index, scope, "findings", Findings)
        if findings is None:
            return None
        findings.documents = documents or documents_of(index, scope)
        rows: list[_Row] = _get(index, scope, "rows", list[_Row]) or []
    pairs = {(pair.a, pair.b): pair for pair in (*findings.indirect, *findings.pairs)}
    for row in rows:
        pair = pairs.get((row.other, row.document)) or pairs[row.document, row.other]
        role = row.role or _ROLE_BY_RELATION.get(pair.relation) or _ROLE_BY_ADVICE[row.advice]
        judged = role, row.evidence, row.is_later
        findings.rows.append(ReviewRow(row.document, row.other, pair, row.advice, row.group, RowStatus(), *judged))
    return findings


def scan_of(index: Index, scope: Scope) -> Scan | None:
    head = _get(index, scope, "findings", _Head)
    return head.scan if head else None


def documents_of(index: Index, scope: Scope) -> list[Document]:
    return _get(index, scope, "documents", list[Document]) or []


def corpus_model_of(index: Index, scope: Scope) -> CorpusModel:
    return _get(index, scope, "corpus model", CorpusModel) or CorpusModel()


def remove(index: Index, scope: Scope) -> None:
    with index.transaction():
        for table in ("scans", "scan_pieces"):
            index.connection.execute(f"DELETE FROM {table} WHERE sources = ?", (_key(scope),))


def remove_quotes_of(index: Index, purged: Collection[int]) -> None:
    """Remove what the findings of any scan, also of other sources, quote from purged texts."""
    for sources, text_ids in index.connection.execute("SELECT sources, texts FROM scans").fetchall() if purged else []:
        scope = _scope(sources)
        if any(text_id in purged for text_id in array("q", text_ids)) and (findings := findings_of(index, scope)):
            gone = {at for at, document in enumerate(findings.documents) if document.text_id in purged}
            names = {findings.documents[at].name for at in gone}
            for pair in (*findings.pairs, *findings.indirect):
                if pair.a in gone or pair.b in gone:
                    pair.resemblance = None
                    pair.difference, pair.overlap = None, pair.overlap and replace(pair.overlap, opening="")
            for change in findings.changes:
                if change.a in names or change.b in names:
                    change.difference = None
            for at in gone:
                findings.documents[at].title = findings.documents[at].author = ""
            for page in findings.web:
                page.anchors = [anchor for anchor in page.anchors if not names.issuperset(anchor.pages)]
            findings.passages = [it for it in findings.passages if not _is_quoted_from(it, gone)]
            _put_findings(index, scope, findings)


def _is_quoted_from(passage: Passage, documents: Collection[int]) -> bool:
    sources = [place for place in passage.places if place.is_source] or passage.places
    return all(place.document in documents for place in sources)


def _put_findings(index: Index, scope: Scope, findings: Findings) -> None:
    _put(index, scope, "documents", findings.documents)
    rows = [_Row(it.document, it.other, it.advice, it.group, it.role, it.evidence, it.is_later) for it in findings.rows]
    _put(index, scope, "rows", rows)
    _put(index, scope, "findings", replace(findings, documents=[], rows=[]))


def _put(index: Index, scope: Scope, name: str, value: object) -> None:
    row = (_key(scope), name, encode_packed(value))
    index.connection.execute("REPLACE INTO scan_pieces VALUES (?, ?, ?)", row)


def _get(index: Index, scope: Scope, name: str, shape: type[T] | Any) -> T | None:
    query = "SELECT value FROM scan_pieces WHERE sources = ? AND name = ?"
    row = index.connection.execute(query, (_key(scope), name)).fetchone()
    return decode_packed(row[0], shape) if row else None


def _key(scope: Scope) -> bytes:
    return name_bytes("\0".join((scope.variant, *scope.sources)))


def _scope(key: bytes) -> Scope:
    variant, *sources = name_text(key).split("\0")
    return Scope(tuple(sources), variant)
