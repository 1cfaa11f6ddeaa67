"""One team's part of the findings."""

from msgspec.structs import replace

from dedup.findings.arrangement import subset
from dedup.model.findings import Findings
from dedup.sources.names import within


def team_part(findings: Findings, folder: str | None, top: int | None) -> Findings:
    """Keep the rows that involve a folder, with their documents outside it. With `top`, keep only the first groups."""
    documents = findings.documents
    inside = {document.name for document in documents if folder is None or within(document.name, (folder,))}
    rows = [row for row in findings.rows if inside & {documents[row.document].name, documents[row.other].name}]
    if top is not None:
        # A row without a group counts as a group. Open rows come first, so settled groups only fill what is left.
        first = set(list(dict.fromkeys(row.group or -1 - row.document for row in rows))[:top])
        rows = [row for row in rows if (row.group or -1 - row.document) in first]
    names = {documents[position].name for row in rows for position in (row.document, row.other)}
    for row in rows:  # a reviewer must see what links to a file, wherever that lies
        names.update(documents[at].name for at in findings.linked_from.get(row.document, ()))
        names.update(findings.shortcuts_to.get(row.document, ()))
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
