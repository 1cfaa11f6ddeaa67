"""What a scan found. Documents are referred to by their position in `Findings.documents`."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from dedup.model.decisions import RowStatus
from dedup.model.differences import Difference, Overlap
from dedup.model.documents import Document, Fault
from dedup.model.readings import Reading
from dedup.model.relations import Relation
from dedup.model.resemblance import Resemblance
from dedup.model.roles import Advice, Role
from dedup.model.web import WebRow

CROWD = 50  # where more documents than this all match, each is listed against one of them only
VERSION_SHARE = 0.5  # of the words, the same and in order
ALIKE = 2 / 3  # two texts that each share more than this with a third must share something with each other


class Pair(Struct, omit_defaults=True, gc=False):
    """Two documents that match. In `contains`, a holds b, and the score is the share of b."""

    a: int
    b: int
    relation: Relation
    score: float
    difference: Difference | None = None
    overlap: Overlap | None = None
    crowd: bool = False  # stands for more pairs than are listed: see CROWD
    resemblance: Resemblance | None = None  # where the texts differ, and can be versions of each other

    @property
    def is_scored(self) -> bool:
        """Tell whether it has a score. Regrouping after a scan can pair two documents that the scan did not."""
        return bool(self.score or self.difference)

    def reversed(self) -> Pair:
        """Return the pair of b and a. That of `contains` loses its shares."""
        difference, resemblance = self.difference, self.resemblance
        turned = difference and difference.reversed(), None, self.crowd, resemblance and resemblance.reversed()
        return Pair(self.b, self.a, self.relation, self.score, *turned)


class KeeperRank(NamedTuple):
    """What a scan knew of a document as a keeper. More is better; `findings/keepers.py` says what counts first."""

    chosen: int
    master: int
    loose: bool
    shared: bool
    final: int
    canonical: float
    minute: float
    editable: int
    words: int
    incumbent: bool = False  # last scan's keeper, whose `minute` and `canonical` include a head start


class Group(Struct, gc=False):
    number: int
    keeper: int
    members: list[int]  # without the keeper
    reason: str  # why this keeper

    @property
    def documents(self) -> tuple[int, ...]:
        return self.keeper, *self.members


class ReviewRow(Struct, gc=False):
    """A document beside the file that is kept in its place or, if it is in no group, beside its closest match."""

    document: int
    other: int
    pair: Pair
    advice: Advice
    group: int = 0  # the group's number, or 0
    status: RowStatus = RowStatus()
    role: Role = Role.UNCLEAR
    evidence: str = ""  # for the role; it quotes no text
    is_later: bool = False  # than the other

    @property
    def is_open(self) -> bool:
        """Tell whether the row waits for a reviewer. Any other can still be decided."""
        return bool(self.status.flag) or (self.advice is not Advice.KEEP_BOTH and not self.status.settled)


class FolderPair(Struct, gc=False):
    a: str
    b: str
    documents_a: int
    documents_b: int
    matched_a: int  # documents in a with a match in b
    matched_b: int
    identical: int  # of those in b
    redundant_bytes: int


class ChangeKind(StrEnum):
    DRIFT = "drift"
    NEW = "new"
    RESOLVED = "resolved"


class Change(Struct, omit_defaults=True, gc=False):
    """A change since the last scan. It holds names, as either document may be gone. In drift, a was edited."""

    kind: ChangeKind
    a: str
    b: str
    relation: Relation | None
    score: float | None
    cause: str  # never quotes a document
    difference: Difference | None = None  # how a now differs from b: b is the Difference's first text


class PreviousPair(Struct, frozen=True, gc=False):
    """A pair from an earlier scan, identified by document ids and with the names that it had then."""

    ids: frozenset[int]
    a: str
    b: str
    relation: Relation
    score: float
    agreed: bool  # their words were the same


class PassageLocation(Struct, frozen=True, gc=False):
    document: int
    first_word: int  # counted from zero, and estimated from the order of the fingerprints
    is_source: bool = False  # the passage's text was taken from this document


class Passage(Struct, gc=False):
    """Text that otherwise different documents share."""

    text: str
    words: int
    places: list[PassageLocation]
    words_saved: int
    boilerplate: bool


class Scan(Struct):
    """The record of one scan: when it ran, with which settings, and what went wrong."""

    sources: list[str]
    started: float
    version: str
    settings: dict[str, object]
    scale: str  # what the scores measure, such as "TF-IDF cosine"
    duplicate: float
    similar: float
    previous: float | None = None  # when these sources were last scanned
    extracted: int = 0
    unread: int = 0  # files left for the next scan by --stop-after
    seconds: dict[str, float] = {}
    faults: list[Fault] = []
    notices: list[str] = []  # hold no document or folder names, so they can be published
    links: dict[str, str] = {}  # the symbolic links that it met, with their targets
    repositories: list[str] = []  # the folders that are under version control
    shortcuts: dict[str, list[str]] = {}  # each with the ways in which it names its target
    is_lost: bool = False  # its findings went with damage to the index, and only this record is left
    former_secrets: list[str] = []  # names of restricted documents that are gone


class Findings(Struct):
    scan: Scan
    documents: list[Document]  # every document found, compared or not, by name
    pairs: list[Pair]
    ranks: dict[int, KeeperRank] = {}  # of the documents in pairs
    indirect: list[Pair] = []  # of the rows whose two documents match only through others
    last_group: int = 0  # the highest number that a group of these sources ever had
    groups: list[Group] = []  # with most at stake first
    rows: list[ReviewRow] = []  # groups together, in their order
    folders: list[FolderPair] = []
    changes: list[Change] = []
    # For documents that could not be read this time: their readings by id, and their pairs, as they last were.
    last_readings: dict[int, Reading] = {}
    suspended: list[PreviousPair] = []
    suspended_groups: list[list[int]] = []  # by id and keeper first: those with documents left for the next scan
    passages: list[Passage] = []
    web: list[WebRow] = []
    linked_from: dict[int, list[int]] = {}  # by target; empty if only shortcuts or hidden documents point to it
    shortcuts_to: dict[int, list[str]] = {}  # by target: the paths of shortcuts and symbolic links
