"""Putting pairs in the order that reviewers work in, for all documents or for some."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from dedup.findings.folders import folder_pairs
from dedup.findings.groups import form_groups, matches_by_document, number_groups, review_rows
from dedup.model.documents import Document
from dedup.model.findings import Findings, Passage
from dedup.site_audit.advice import advise_keeping_alternates
from dedup.site_audit.visibility import visible_rows


def arrange(findings: Findings, earlier: Findings | None = None) -> Findings:
    """Add groups, review rows and folder pairs. Groups keep the numbers that they had earlier."""
    documents, matches = findings.documents, matches_by_document(findings.pairs)
    groups = form_groups(documents, matches, findings.ranks)
    numbers, last = (_group_numbers_by_id(earlier), earlier.last_group) if earlier else ({}, 0)
    findings = replace(
        findings,
        last_group=number_groups(groups, documents, numbers, last),
        groups=groups,
        rows=review_rows(documents, matches, groups),
        folders=folder_pairs(documents, findings.pairs),
    )
    return advise_keeping_alternates(findings) if findings.web else findings


def _group_numbers_by_id(findings: Findings) -> dict[int, int]:
    return {findings.documents[at].id: group.number for group in findings.groups for at in group.documents}


def with_chosen_keepers(findings: Findings, chosen: Mapping[int, int]) -> Findings:
    """Regroup around the keepers that reviewers have chosen since the scan. `chosen` is by document id."""
    changed = {
        at: rank._replace(chosen=choice)
        for at, rank in findings.ranks.items()
        if (choice := chosen.get(findings.documents[at].id, 0)) != rank.chosen
    }
    if not changed:
        return findings
    return arrange(replace(findings, ranks=findings.ranks | changed), findings)


def subset(findings: Findings, keep: Callable[[Document], bool]) -> Findings:
    """Return the findings as if the other documents did not exist.

    Names that are no document of this scan (one that is gone, a folder, a link's target) are judged by the name alone.
    """
    kept = [at for at, document in enumerate(findings.documents) if keep(document)]
    moved = {old: new for new, old in enumerate(kept)}
    shown = {document.name: at in moved for at, document in enumerate(findings.documents)}

    def is_hidden(name: str) -> bool:
        return not (shown[name] if name in shown else keep(Document(format="", name=name, source="")))

    pairs = (pair for pair in findings.pairs if pair.a in moved and pair.b in moved)
    narrowed = replace(
        findings,
        scan=replace(findings.scan, faults=[fault for fault in findings.scan.faults if not is_hidden(fault.place)]),
        documents=[findings.documents[at] for at in kept],
        pairs=[replace(pair, a=moved[pair.a], b=moved[pair.b]) for pair in pairs],
        ranks={moved[at]: rank for at, rank in findings.ranks.items() if at in moved},
        changes=[change for change in findings.changes if not (is_hidden(change.a) or is_hidden(change.b))],
        passages=[narrow for passage in findings.passages if (narrow := _narrow_passage(passage, moved))],
        web=visible_rows(findings.web, is_hidden),
        # A file that only hidden documents point to keeps its entry, since it is still needed.
        linked_from={
            moved[at]: [moved[source] for source in sources if source in moved]
            for at, sources in findings.linked_from.items()
            if at in moved
        },
        shortcuts_to={
            moved[at]: [name for name in names if not is_hidden(name)]
            for at, names in findings.shortcuts_to.items()
            if at in moved
        },
    )
    return arrange(narrowed, findings)


def _narrow_passage(passage: Passage, moved: Mapping[int, int]) -> Passage | None:
    places = [replace(place, document=moved[place.document]) for place in passage.places if place.document in moved]
    saved = min(passage.words_saved, passage.words * (len(places) - 1))
    return replace(passage, places=places, words_saved=saved) if len(places) > 1 else None
