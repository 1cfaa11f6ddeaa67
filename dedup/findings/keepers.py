"""Which of several files is the better one to keep, and why, where no evidence of order decides."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from dedup.findings.editions import editing_rank
from dedup.findings.name_signs import place_of, signs_of
from dedup.findings.version_marks import marks_in
from dedup.model.documents import Document
from dedup.model.findings import KeeperRank
from dedup.sources.areas import Area

HEAD_START_MINUTES = 24 * 60  # how much newer a different text must be to replace last scan's keeper
HEAD_START_ON_WEB = 0.999
_DRAFT, _COPY = -2, -1


class Preferences(NamedTuple):
    """Everything that affects the choice of keeper, apart from the documents themselves."""

    master: Sequence[Area] = ()
    chosen: Mapping[int, int] = {}  # by document id; a later choice has a higher number
    incumbents: Collection[int] = ()  # the ids of the last scan's keepers
    canonical: Mapping[str, float] = {}  # by URL
    is_hidden: Callable[[Document], bool] = lambda _: False  # from the team


class Surroundings(NamedTuple):
    """What the rest of the drive says about each file, as sets of positions."""

    dead_sides: Collection[int] = ()
    bundled: Collection[int] = ()
    linked: Collection[int] = ()
    in_sets: Collection[int] = ()  # beside another format of itself


class Merits(NamedTuple):
    """The sort key of a file. Fields count in this order, and more is better. The first seven are its place."""

    chosen: int
    master: int
    loose: bool
    shared: bool
    released: int
    free: bool
    live_side: bool
    canonical: float
    editable: int
    formulas: bool
    final: int
    incumbent: bool
    linked: bool
    in_set: bool
    usual: bool
    version: tuple[float, ...]
    minute: float
    words: int


_PLACE_FIELDS = 7
_REASONS = {
    "chosen": "chosen by a reviewer",
    "master": "in a master folder",
    "loose": "a file of its own, not inside an archive or export",
    "shared": "not in an archive, personal or restricted folder",
    "released": "final rather than a draft or copy",
    "free": "not inside a bundle",
    "live_side": "on the live side of a copied folder",
    "canonical": "the canonical page",
    "editable": "in an editable format",
    "formulas": "the one with the formulas",
    "final": "marked as final or official",
    "linked": "other documents link to it",
    "in_set": "beside its other formats",
    "usual": "in the more usual format",
    "version": "the highest version, or none, in its name",
    "minute": "the newest",
    "words": "the fullest text",
}


class KeeperOrder:
    """A sort key for positions that puts the best keeper last. Between equals, the shortest name wins."""

    def __init__(
        self,
        documents: Sequence[Document],
        ranks: Mapping[int, KeeperRank],
        around: Surroundings | None = None,
    ) -> None:
        self._documents, self._ranks = documents, ranks
        self._merits = {
            at: _merits(documents[at], rank, *(at in it for it in around or Surroundings()))
            for at, rank in ranks.items()
        }

    def __call__(self, at: int) -> tuple[Merits, int, int]:
        return self._merits[at], -len(self._documents[at].name), -at

    def among_documents(self, at: int) -> tuple[Merits, int, int]:
        """Return the sort key among different documents."""
        merits, *ties = self(at)
        return _among_documents(merits), ties[0], ties[1]

    def is_chosen(self, at: int) -> bool:
        return bool(self._merits[at].chosen)

    def place(self, at: int, is_draft: bool) -> tuple[object, ...]:
        """Return what a file's place says. A later version replaces only one in a place that is no better."""
        merits = self._merits[at]
        return (merits._replace(released=_DRAFT) if is_draft else merits)[:_PLACE_FIELDS]

    def reason(self, keeper: int, runner_up: int) -> str:
        """Explain the choice of keeper by the first merit in which it differs from the next best file."""
        ours, theirs, document = self._merits[keeper], self._merits[runner_up], self._documents[keeper]
        are_copies = document.text_key == self._documents[runner_up].text_key
        if not are_copies:
            ours, theirs = _among_documents(ours), _among_documents(theirs)
        if ours < theirs:
            return "the latest that is released, as far as the signs tell"
        if self._ranks[keeper].incumbent:  # compare without its head start
            canonical = ours.canonical - HEAD_START_ON_WEB * document.source_type.is_site
            ours = ours._replace(minute=(document.date or 0) // 60, canonical=canonical)
        for field, text in _REASONS.items():
            own, other = getattr(ours, field), getattr(theirs, field)
            if not (math.isclose(own, other, abs_tol=1e-9) if field == "canonical" else own == other):
                return text if own > other else "the keeper so far, and no copy is clearly better"
        return "as good as its copies, with the shortest name"


def _among_documents(merits: Merits) -> Merits:
    """Drop what counts only among copies. Two documents' version numbers have nothing to do with each other."""
    return merits._replace(incumbent=False, version=())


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


def _rank(document: Document, preferences: Preferences) -> KeeperRank:
    signs, master = signs_of(document), preferences.master
    return KeeperRank(
        chosen=preferences.chosen.get(document.id, 0),
        master=next((len(master) - at for at, folder in enumerate(master) if folder.holds(document.name)), 0),
        loose=not (document.member or document.page),
        shared=not (signs.old or signs.personal or preferences.is_hidden(document)),
        final=_DRAFT if signs.draft else _COPY if signs.copy else int(signs.final),
        canonical=preferences.canonical.get(document.name, 0.0),
        minute=(document.date or 0) // 60,
        editable=editing_rank(document),
        words=document.words,
    )


def _merits(
    document: Document, rank: KeeperRank, is_dead: bool, is_bundled: bool, is_linked: bool, is_in_set: bool
) -> Merits:
    folders, stem = place_of(document)
    versions = (marks.version for marks in map(marks_in, (stem, *reversed(folders))) if marks.version)
    return Merits(
        chosen=rank.chosen,
        master=rank.master,
        loose=rank.loose,
        shared=rank.shared,
        released=min(rank.final, 0),
        free=not is_bundled,
        live_side=not is_dead,
        canonical=rank.canonical,
        editable=rank.editable,
        formulas=bool(document.traits and document.traits.formulas),
        final=rank.final,
        incumbent=rank.incumbent,
        linked=is_linked,
        in_set=is_in_set,
        usual=document.format != "odt",
        version=(not marks_in(stem).stage, *next(versions, (math.inf,))),
        minute=rank.minute,
        words=rank.words,
    )
