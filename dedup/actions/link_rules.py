"""The rule that a move breaks no link that its reviewer did not know of."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from dedup.actions.file_moves import exists
from dedup.actions.plan import HeldBack, Move
from dedup.files import printable
from dedup.index import Index, identities
from dedup.model.decisions import MOVES, ActionProgress, Choice
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.report.linked_from import InboundLink, inbound_links, unseen_links
from dedup.review.ledger import Ledger
from dedup.visibility import Policy


def without_broken_links(
    moves: Sequence[Move], scans: Sequence[Findings], index: Index, ledger: Ledger, policy: Policy
) -> tuple[list[Move], list[HeldBack]]:
    """Split the moves into those that can be made, in order, and the rest. `scans` has the latest first."""
    by_id = {move.decided.copy.id: move for move in moves}
    shown = {id: move.decided.decision.links_shown for id, move in by_id.items() if not move.shortcut}
    unseen: defaultdict[int, list[InboundLink]] = defaultdict(list)
    for id, links in _links_to(shown, scans):
        unseen[id] += (link for link in links if _is_in_place(link, index, ledger))
    staying = _staying(unseen, set(by_id))
    held = [HeldBack(by_id[id].decided.copy.name, _reason(by_id[id], link, policy)) for id, link in staying.items()]
    sources = {id: [it.document.id for it in unseen[id] if it.document] for id in by_id if id not in staying}
    after = {id: tuple(by_id[source].decided.copy.name for source in ids) for id, ids in sources.items()}
    return [by_id[id]._replace(after=after[id]) for id in _sources_first(sources)], held


def _sources_first(sources: Mapping[int, list[int]]) -> Iterator[int]:
    """Yield each document after those that link to it, as far as links that run in a circle allow."""
    met: set[int] = set()
    waiting = [(id, False) for id in reversed([*sources])]
    while waiting:
        id, is_due = waiting.pop()
        if is_due:
            yield id
        elif id not in met:
            met.add(id)
            waiting += [(id, True), *((source, False) for source in sources[id])]


def _links_to(
    shown: Mapping[int, Collection[str]], scans: Sequence[Findings]
) -> Iterator[tuple[int, list[InboundLink]]]:
    """Yield the unseen links to these documents. Of the scans that hold both ends of a link, the latest counts."""
    later: list[set[int]] = []
    for scan in scans if shown and any(it.linked_from for it in scans) else ():
        for at in scan.linked_from:
            if (id := scan.documents[at].id) in shown:
                links = unseen_links(inbound_links(scan, at), shown[id])
                judged = [ids for ids in later if id in ids]
                yield id, [it for it in links if not any(it.document and it.document.id in ids for ids in judged)]
        later.append({document.id for document in scan.documents})


def _is_in_place(link: InboundLink, index: Index, ledger: Ledger) -> bool:
    """Tell whether a link is still there. A document that is merely missing since the scan may have been renamed."""
    if link.document is None:
        return exists(link.name)
    identity, entry = identities.get(index, link.document.id), ledger.own_entry(link.document, link.document)
    was_moved = entry and entry.choice in MOVES and entry.progress is ActionProgress.DONE and not exists(link.name)
    return not (was_moved or (identity and identity.gone))


def _staying(links_to: Mapping[int, list[InboundLink]], leaving: set[int]) -> dict[int, InboundLink]:
    """Map each document that must stay to a link that needs it. One that stays needs its own targets in turn."""
    staying: dict[int, InboundLink] = {}
    targets: defaultdict[int, list[tuple[int, InboundLink]]] = defaultdict(list)
    needed: list[tuple[int, InboundLink]] = []
    for id, links in links_to.items():
        for link in links:
            (targets[link.document.id] if link.document and link.document.id in leaving else needed).append((id, link))
    for id, link in needed:  # which grows meanwhile
        if id not in staying:
            staying[id] = link
            needed += targets[id]
    return staying


def _reason(move: Move, link: InboundLink, policy: Policy) -> str:
    source = link.document or Document(format="", name=link.name, source="")
    is_secret = policy.team.hides()(source)
    name = "a restricted file" if is_secret else printable(link.name)
    whose = " in the owner's report" if is_secret else ""
    shortcut = ", or apply with --shortcuts" if move.decided.decision.choice is Choice.ARCHIVE else ""
    return (
        f"It is linked from {name}, which its reviewer was not shown. "
        f"Change the link and scan, or confirm the decision with a note on its row{whose}{shortcut}."
    )
