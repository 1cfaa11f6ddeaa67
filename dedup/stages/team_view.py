"""The findings as the team may see them, and one team's part of them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from dedup.files import within
from dedup.findings.arrange import subset
from dedup.model.decisions import Decision, Standing
from dedup.model.findings import Findings
from dedup.report.view import last_part
from dedup.review.ledger import Ledger, with_standings

WITHHELD = "(not shown in this copy of the report)"


def for_team(findings: Findings, ledger: Ledger, restricted: Sequence[str]) -> Findings:
    """Restricted folders are left out as if they did not exist, and so is what reviewers wrote about them."""
    if not restricted:
        return with_standings(findings, ledger)
    allowed = with_standings(subset(findings, lambda document: not within(document.name, restricted)), ledger)
    discretion = Discretion(findings, allowed, restricted)
    scan = replace(
        allowed.scan,
        sources=[source for source in allowed.scan.sources if not within(source, restricted)],
        notices=[notice for notice in allowed.scan.notices if not discretion.gives_away(notice)],
    )
    rows = []
    for row in allowed.rows:
        if row.standing.note or row.standing.flag:
            history = ledger.history(allowed.documents[row.document], allowed.documents[row.other])
            row = replace(row, standing=discretion.standing(row.standing, history))
        rows.append(row)
    return replace(allowed, scan=scan, rows=rows)


class Discretion:
    """Notes are free text. One is withheld if it was written against a restricted document, or names one."""

    def __init__(self, findings: Findings, allowed: Findings, restricted: Sequence[str]) -> None:
        self._restricted = restricted
        shown = {document.id for document in allowed.documents}
        hidden = [document for document in findings.documents if document.id not in shown]
        self._hidden_ids = {document.id for document in hidden}
        names = {_words(last_part(document.name)) for document in hidden}
        # A file name that the report shows anyway is no secret.
        names -= {_words(last_part(document.name)) for document in allowed.documents}
        self._names = (names | {_words(last_part(folder)) for folder in restricted}) - {()}
        self._lengths = {len(name) for name in self._names}

    def gives_away(self, text: str) -> bool:
        words = _words(text)
        return any(words[at : at + length] in self._names for length in self._lengths for at in range(len(words)))

    def standing(self, standing: Standing, history: Sequence[Decision]) -> Standing:
        entries = [*history, standing.decision] if standing.decision else history
        secrets = [entry.note for entry in entries if entry.note and self._is_restricted(entry)]
        note, flag = (
            WITHHELD if self.gives_away(text) or any(secret in text for secret in secrets) else text
            for text in (standing.note, standing.flag)
        )
        return replace(standing, note=note, flag=flag)

    def _is_restricted(self, entry: Decision) -> bool:
        sides = (entry.copy, entry.keeper)
        return any(side.id in self._hidden_ids or within(side.name, self._restricted) for side in sides)


def _words(text: str) -> tuple[str, ...]:
    """Chinese and Japanese have no spaces, so each of their characters counts as a word."""
    return tuple(re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text.casefold()))


def part(findings: Findings, folder: str | None, top: int | None) -> Findings:
    """The rows that involve a folder, with the keepers and copies that lie outside it; or the first groups of those."""
    documents = findings.documents
    inside = {document.name for document in documents if folder is None or within(document.name, (folder,))}
    rows = [row for row in findings.rows if inside & {documents[row.document].name, documents[row.other].name}]
    if top is not None:
        # A row without a group counts as one. The open rows come first, so settled groups only fill up.
        first = set(list(dict.fromkeys(row.group or -1 - row.document for row in rows))[:top])
        rows = [row for row in rows if (row.group or -1 - row.document) in first]
    names = {documents[position].name for row in rows for position in (row.document, row.other)}
    whole = (folder,) if folder and top is None else ()
    narrowed = subset(findings, lambda document: document.name in names or within(document.name, whole))
    # The rows stay as they were, so that a team sees the same keepers and advice as everyone else.
    positions = {document.name: position for position, document in enumerate(narrowed.documents)}
    moved = {old: positions[document.name] for old, document in enumerate(documents) if document.name in positions}
    rows = [
        replace(
            row,
            document=moved[row.document],
            other=moved[row.other],
            pair=replace(row.pair, a=moved[row.pair.a], b=moved[row.pair.b]),
        )
        for row in rows
    ]
    groups = [
        replace(group, keeper=moved[group.keeper], members=members)
        for group in findings.groups
        if group.keeper in moved and (members := [moved[member] for member in group.members if member in moved])
    ]
    return replace(narrowed, rows=rows, groups=groups)
