"""Putting pairs in the order that reviewers work in, for all documents or for some."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from dedup.findings.folders import folder_pairs
from dedup.findings.groups import form_groups, number_groups
from dedup.findings.review_order import in_review_order
from dedup.model.documents import Document
from dedup.model.findings import Findings, Pair, Passage
from dedup.site_audit.advice import advise_keeping_alternates
from dedup.site_audit.visibility import visible_rows


def arrange(findings: Findings, earlier: Findings | None = None) -> Findings:
    """Add groups, review rows and folder pairs. Groups keep the numbers that they had earlier."""
    findings = replace(findings, folders=folder_pairs(findings.documents, findings.pairs))
    groups, rows = in_review_order(findings.documents, *form_groups(findings))
    numbers, last = (_group_numbers_by_id(earlier), earlier.last_group) if earlier else ({}, 0)
    last = number_groups(groups, findings.documents, numbers, last)
    number_of = {at: group.number for group in groups for at in group.members}
    for row in rows:
        row.group = number_of.get(row.document, 0)
    listed = set(map(id, findings.pairs))
    indirect = {id(pair): pair for pair in (*findings.indirect, *(row.pair for row in rows)) if id(pair) not in listed}
    findings = replace(findings, last_group=last, groups=groups, rows=rows, indirect=list(indirect.values()))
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

    def narrow(pairs: list[Pair]) -> list[Pair]:
        return [replace(it, a=moved[it.a], b=moved[it.b]) for it in pairs if it.a in moved and it.b in moved]

    narrowed = replace(
        findings,
        scan=replace(findings.scan, faults=[fault for fault in findings.scan.faults if not is_hidden(fault.place)]),
        documents=[findings.documents[at] for at in kept],
        pairs=narrow(findings.pairs),
        indirect=narrow(findings.indirect),
        ranks={moved[at]: rank for at, rank in findings.ranks.items() if at in moved},
        changes=[change for change in findings.changes if not (is_hidden(change.a) or is_hidden(change.b))],
        passages=[left for passage in findings.passages if (left := _narrow_passage(passage, moved))],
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
