"""The fields that people other than the owner may be shown. `visibility.py` decides for which documents."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar, get_origin

from msgspec import NODEFAULT, Struct, inspect
from msgspec.structs import fields, replace

from dedup.match.methods import method_name
from dedup.model import decisions, differences, documents, excerpts, findings, web
from dedup.model.documents import Document, Kind, Status
from dedup.model.findings import Findings, Passage
from dedup.model.web import FetchOutcome, WebRow

T = TypeVar("T", bound=Struct)

# For each record: the fields that anyone may see, and those shown only if its documents may be quoted.
FIELDS: dict[type, tuple[str, str]] = {
    findings.Findings: ("ranks last_group groups folders linked_from shortcuts_to", ""),
    findings.Scan: ("started version scale duplicate similar previous unread faults notices", ""),
    documents.Fault: ("place reason", ""),
    documents.Document: (
        "name source member kind format status size words language dated modified link traits page "
        "id guesses text_id digest text_hash traits_hash history",
        "title author detail",
    ),
    documents.Traits: (
        "signature comments tracked_changes opaque pictures headers_footers formulas charts attachments links remarks "
        "sheet_names other formatting",
        "printed_words",
    ),
    documents.History: ("origin sessions", ""),
    documents.WikiPage: ("wiki space id", ""),
    findings.Pair: ("a b relation score crowd difference overlap", ""),
    differences.Difference: (
        "numbers labels negations names only_in_a only_in_b wording moved number_share "
        "marks columns renumbered laid_out notes_in_a notes_in_b other_rows",
        "",
    ),
    differences.Edits: ("count places", "examples excerpts"),
    excerpts.Excerpt: ("times minor", "a b before after"),
    differences.Overlap: ("share_of_a share_of_b words first_word last_word", "opening"),
    findings.Group: ("number keeper members reason", ""),
    findings.ReviewRow: ("document other advice group role evidence is_later", ""),
    findings.FolderPair: ("a b documents_a documents_b matched_a matched_b identical redundant_bytes", ""),
    findings.Change: ("kind a b relation score cause difference", ""),
    findings.Passage: ("words places words_saved boilerplate", "text"),
    findings.PassageLocation: ("document first_word", ""),
    web.WebRow: (
        "url final_url status code words fingerprint canonical_tags group similarity canonical_page fixes flags hops "
        "inbound update_on hreflang revisit checked",
        "detail",
    ),
    web.Fix: ("remedy target", ""),
    web.Anchor: ("count", "text"),
    decisions.RowStatus: ("revision", ""),
    decisions.Decision: ("choice reviewer approver progress number", ""),
    decisions.Reviewed: ("id name content digest guesses read_since", ""),
}
# For these statuses `detail` is in dedup's own words. A reader's message about a damaged file may quote the file.
_SAFE_DETAILS = frozenset(
    {Status.TOO_SHORT, Status.NO_TEXT, Status.ENCRYPTED, Status.UNSUPPORTED, Status.TOO_LARGE, Status.TIMED_OUT}
    | {Status.UNREACHABLE, Status.CLOUD_ONLY, FetchOutcome.LOOP, FetchOutcome.TOO_MANY_REDIRECTS}
    | {FetchOutcome.BLOCKED, FetchOutcome.OFF_SITE, FetchOutcome.LOGIN, FetchOutcome.FAILED}
)


def allowed(record: T, quoted: bool, **given: object) -> T:
    """Copy a record with only its listed fields and those in `given`. The rest are emptied, in nested records too."""
    empty, nested = _field_plan(type(record), quoted)
    inner = {name: _allowed_value(value, quoted) for name in nested if (value := getattr(record, name))}
    return replace(record, **empty | inner | given)


def allowed_findings(found: Findings, may_quote: Callable[..., bool], shows: Callable[[str], bool]) -> Findings:
    """Apply the allow list to findings without hidden documents. `may_quote` takes a record's document names."""
    scan = found.scan
    quoted = [may_quote(document.name) for document in found.documents]
    pairs = {(it.a, it.b): allowed(it, quoted[it.a] and quoted[it.b]) for it in (*found.indirect, *found.pairs)}
    sources, method = [*filter(shows, scan.sources)], {"match": {"method": method_name(scan)}}
    return allowed(
        found,
        False,
        scan=allowed(scan, False, sources=sources, settings=method),
        documents=list(map(_allowed_document, found.documents, quoted)),
        pairs=[pairs[it.a, it.b] for it in found.pairs],
        rows=[allowed(row, False, pair=pairs[row.pair.a, row.pair.b]) for row in found.rows],
        changes=[allowed(change, may_quote(change.a, change.b)) for change in found.changes],
        passages=[allowed(passage, _is_quotable(passage, quoted)) for passage in found.passages],
        web=[_allowed_page(page, may_quote) for page in found.web],
    )


def _allowed_page(page: WebRow, may_quote: Callable[..., bool]) -> WebRow:
    anchors = [allowed(anchor, True) for anchor in page.anchors if any(map(may_quote, anchor.pages))]
    reason = {"detail": page.detail} if page.status in _SAFE_DETAILS else {}
    return allowed(page, may_quote(page.url, *page.hops), anchors=anchors, **reason)


def _allowed_document(document: Document, quoted: bool) -> Document:
    name = {"title": document.title} if document.kind is Kind.PAGE else {}  # a page's title is its name
    reason = {"detail": document.detail} if document.status in _SAFE_DETAILS else {}
    return allowed(document, quoted, **name, **reason)


def _is_quotable(passage: Passage, quoted: Sequence[bool]) -> bool:
    """Tell whether all its documents may be quoted, and its source is among them, as their details may differ."""
    return all(quoted[it.document] for it in passage.places) and any(it.is_source for it in passage.places)


def _allowed_value(value: Any, quoted: bool) -> Any:
    if isinstance(value, Struct):
        return allowed(value, quoted)
    if isinstance(value, dict):
        return {key: _allowed_value(item, quoted) for key, item in value.items()}
    return type(value)(_allowed_value(item, quoted) for item in value) if type(value) in (list, tuple) else value


@cache
def _field_plan(kind: type[Struct], quoted: bool) -> tuple[dict[str, object], list[str]]:
    """Return the empty values of the fields that are not listed, and the listed fields that hold records."""
    always, if_quoted = FIELDS.get(kind, ("", ""))
    listed = f"{always} {if_quoted if quoted else ''}".split()
    empty = {field.name: _empty_value(field) for field in fields(kind) if field.name not in listed}
    holds_records = (field for field in fields(kind) if "StructType" in repr(inspect.type_info(field.type)))
    return empty, [field.name for field in holds_records if field.name in listed]


def _empty_value(field: Any) -> object:
    if field.default is not NODEFAULT:
        return field.default
    kind = get_origin(field.type) or field.type
    return kind() if kind in (str, int, float, bool, list, tuple, dict) else None
