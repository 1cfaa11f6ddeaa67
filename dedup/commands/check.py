"""`dedup check`: whether the corpus already holds a document. It only reads the index, so it works during a scan."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from dedup.analysis.lookup import Lookup
from dedup.files import printable
from dedup.findings.arrangement import with_chosen_keepers
from dedup.findings.dating import Dates
from dedup.findings.descriptions import describe
from dedup.findings.judgements import judgements
from dedup.findings.relations import closeness
from dedup.index import Index, identities, open_index, scans
from dedup.index.scopes import last_scan
from dedup.ingest.unstored import LoadedDocument, load_documents
from dedup.model.documents import Document
from dedup.model.findings import CROWD, Findings, Pair
from dedup.model.relations import Relation, shown_score
from dedup.model.roles import Role
from dedup.protection import checked_policy
from dedup.review.audit_trail import read_ledger
from dedup.settings import Settings
from dedup.visibility import Policy
from dedup.workers.runners import runner_for


class Match(NamedTuple):
    document: str
    relation: Relation
    similarity: float
    keeper: str  # what is kept in the match's place; the match itself if it is a keeper, a record or in no group
    differences: str  # of the checked document from the match
    judgement: str  # what the checked document is to the match


class Checked(NamedTuple):
    document: Document
    matches: list[Match]  # the closest first, CROWD at most

    def as_dict(self) -> dict[str, object]:
        name, status, detail = printable(self.document.name), self.document.status, self.document.detail
        return {"document": name, "status": status, "detail": detail, "matches": [it._asdict() for it in self.matches]}


def check_files(names: Sequence[str], settings: Settings, include_restricted: bool = False) -> list[Checked]:
    """Look files up in the last scan of every set of sources. The answer is often passed on to an author."""
    with open_index(Path(settings.state)) as index, runner_for(settings) as runner, index.transaction(writing=False):
        last_scan(index, settings)
        documents = sorted(load_documents(names, settings, runner), key=lambda loaded: loaded.document.name)
        found: list[dict[str, tuple[Pair, Match]]] = [{} for _ in documents]
        for stored in scans.every(index):
            lookup = Lookup(index, runner, stored.scope, settings.match)
            hits = [
                (own, loaded.document, pairs)
                for loaded, own in zip(documents, found, strict=True)
                if (pairs := _present_matches(index, lookup, loaded))
            ]
            if hits and (findings := scans.findings_of(index, stored.scope, lookup.documents)):
                hides = (lambda _: False) if include_restricted else _hidden_from_authors(index, settings, findings)
                keepers, dates = _keepers(index, findings), Dates(findings.documents)
                for own, new, pairs in hits:
                    shown = {at: pair for at, pair in pairs.items() if not hides(findings.documents[at])}
                    judged = _judgements(findings, new, shown, dates)
                    for at, pair in shown.items():
                        held, keeper = findings.documents[at], findings.documents[keepers.get(at, at)]
                        match = _match(pair, held, held if hides(keeper) else keeper, new, judged[at])
                        own.setdefault(held.name, (pair, match))
    ranked = (sorted(own.values(), key=lambda both: closeness(both[0]), reverse=True)[:CROWD] for own in found)
    return [Checked(it.document, [match for _, match in own]) for it, own in zip(documents, ranked, strict=True)]


def _present_matches(index: Index, lookup: Lookup, new: LoadedDocument) -> dict[int, Pair]:
    held = lookup.documents
    return {
        at: pair
        for at, pair in lookup.pairs(*new)
        if _is_as_scanned(index, held[at]) and not _same_file(held[at], new.document)
    }


def _judgements(findings: Findings, new: Document, matches: Mapping[int, Pair], dates: Dates) -> dict[int, str]:
    """Judge the new document among its matches, as if a scan had found it with them."""
    documents, subject = [*findings.documents, new], len(findings.documents)
    pairs = [pair for pair in findings.pairs if pair.a in matches and pair.b in matches]
    pairs += [replace(pair, a=(at, subject)[pair.a], b=(at, subject)[pair.b]) for at, pair in matches.items()]
    return judgements(documents, pairs, subject, dates)


def _match(pair: Pair, held: Document, keeper: Document, new: Document, judgement: str) -> Match:
    score, differences = shown_score(pair.score, pair.relation), describe(pair, [held, new], 1)
    return Match(printable(held.name), pair.relation, score, printable(keeper.name), differences, printable(judgement))


def _keepers(index: Index, findings: Findings) -> dict[int, int]:
    rows = with_chosen_keepers(findings, read_ledger(index).pinned(findings.documents)).rows
    return {row.document: row.other for row in rows if row.group and row.role is not Role.RECORD}


def _hidden_from_authors(index: Index, settings: Settings, findings: Findings) -> Callable[[Document], bool]:
    """Return a test for restricted documents. The restrictions of every scan in the index count."""
    checked_policy(index, settings, findings)
    every = filter(None, (scans.scan_of(index, it.scope) for it in scans.every(index)))
    return Policy(settings, *every).outsider.hides(findings.web)


def _is_as_scanned(index: Index, held: Document) -> bool:
    """Tell whether no later scan, of these or other sources, has found the document changed or gone."""
    now = identities.get(index, held.id)
    return now is not None and not now.gone and (now.name, now.digest) == (held.name, held.digest)


def _same_file(held: Document, new: Document) -> bool:
    """Tell whether both are one document. One that is in the corpus already is no duplicate of itself."""
    return held.member == new.member and os.path.realpath(held.path) == os.path.realpath(new.path)
