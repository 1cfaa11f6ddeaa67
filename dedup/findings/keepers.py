"""Which of several copies to keep, and why."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from dedup.extract.formats import format_named
from dedup.findings.name_signs import NameSigns, signs_of
from dedup.model.documents import Document
from dedup.model.findings import KeeperRank
from dedup.sources.areas import Area

HEAD_START_MINUTES = 24 * 60  # how much newer a different text must be to replace last scan's keeper
HEAD_START_ON_WEB = 0.999
_REASONS = {
    "chosen": "chosen by a reviewer",
    "master": "in a master folder",
    "loose": "a file of its own, not inside an archive or export",
    "shared": "not in an archive, personal or restricted folder",
    "final": "final rather than a draft or copy",
    "canonical": "the canonical page",
    "minute": "the newest",
    "editable": "in an editable format",
    "words": "the fullest text",
}


class Preferences(NamedTuple):
    """Everything that affects the choice of keeper, apart from the documents themselves."""

    master: Sequence[Area] = ()
    chosen: Mapping[int, int] = {}  # by document id; a later choice has a higher number
    incumbents: Collection[int] = ()  # the ids of the last scan's keepers
    canonical: Mapping[str, float] = {}  # by URL
    is_hidden: Callable[[Document], bool] = lambda _: False  # from the team


def keeper_ranks(
    documents: Sequence[Document], positions: Iterable[int], preferences: Preferences
) -> dict[int, KeeperRank]:
    ranks = {at: _rank(documents[at], preferences) for at in positions}
    newest: dict[str, float] = {}
    for at, rank in ranks.items():
        newest[documents[at].text_key] = max(rank.minute, newest.get(documents[at].text_key, rank.minute))
    for at, rank in ranks.items():
        if documents[at].id in preferences.incumbents:  # a fresh copy of the same text is no better than the keeper
            minute = newest[documents[at].text_key] + HEAD_START_MINUTES
            canonical = rank.canonical + HEAD_START_ON_WEB * documents[at].source_type.is_site
            ranks[at] = rank._replace(minute=minute, canonical=canonical, incumbent=True)
    return ranks


def keeper_order(
    documents: Sequence[Document], ranks: Mapping[int, KeeperRank]
) -> Callable[[int], tuple[KeeperRank, int, int]]:
    """Return a sort key that puts the best keeper last. Between equals, the shortest name wins, then the first."""
    return lambda at: (ranks[at], -len(documents[at].name), -at)


def keeper_reason(documents: Sequence[Document], ranks: Mapping[int, KeeperRank], keeper: int, runner_up: int) -> str:
    """Explain the choice of keeper by the first rank field in which it differs from the next best copy."""
    ours, theirs = ranks[keeper], ranks[runner_up]
    if ours.incumbent:  # compare without its head start
        canonical = ours.canonical - HEAD_START_ON_WEB * documents[keeper].source_type.is_site
        ours = ours._replace(minute=(documents[keeper].date or 0) // 60, canonical=canonical)
    for field, text in _REASONS.items():
        lead = getattr(ours, field) - getattr(theirs, field)
        if abs(lead) > 1e-9:
            return text if lead > 0 else "the keeper so far, and no copy is clearly better"
    return "as good as its copies, with the shortest name"


def _rank(document: Document, preferences: Preferences) -> KeeperRank:
    # On a site, "archive" or "people" in an address says nothing against a page. Its canonical tag and links do.
    signs, master = NameSigns() if document.source_type.is_site else signs_of(document), preferences.master
    return KeeperRank(
        chosen=preferences.chosen.get(document.id, 0),
        master=next((len(master) - at for at, folder in enumerate(master) if folder.holds(document.name)), 0),
        loose=not (document.member or document.page),
        shared=not (signs.old or signs.personal or preferences.is_hidden(document)),
        final=-2 if signs.draft else -1 if signs.copy else int(signs.final),
        canonical=preferences.canonical.get(document.name, 0.0),
        minute=(document.date or 0) // 60,
        editable=int(format_named(document.format).editability),
        words=document.words,
    )
