"""What a scan found. Documents are referred to by their position in `Findings.documents`."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dedup.model.decisions import RowStatus
from dedup.model.documents import Document, Fault
from dedup.model.excerpts import Excerpt
from dedup.model.readings import Reading
from dedup.model.relations import Relation
from dedup.model.web import WebRow

CROWD = 50  # where more documents than this all match, each is listed against one of them only


class Advice(StrEnum):
    REMOVE = "remove exact copy"
    ARCHIVE = "archive old version"
    DRAFT = "mark as draft"
    KEEP_BOTH = "keep both"
    MERGE = "merge"
    CHECK = "check the differences"


class Edits(Struct, frozen=True, omit_defaults=True, gc=False):
    """Changes of one kind: how many, and the first few as (in a, in b). One side may be empty."""

    count: int = 0
    examples: tuple[tuple[str, str], ...] = ()
    places: int = 0  # as a reader counts: a date is one, and a change of several kinds belongs to the weightiest
    excerpts: tuple[Excerpt, ...] = ()  # of those places, the weightiest first

    def reversed(self) -> Edits:
        if not self.count:
            return self
        excerpts = tuple(replace(it, a=it.b, b=it.a) for it in self.excerpts)
        return Edits(self.count, tuple((b, a) for a, b in self.examples), self.places, excerpts)


class Difference(Struct, frozen=True, omit_defaults=True, gc=False):
    """How text b differs from text a."""

    numbers: Edits = Edits()
    labels: Edits = Edits()  # the document's date or version label
    negations: Edits = Edits()
    names: Edits = Edits()
    marks: Edits = Edits()  # ticks, symbols and struck-out words
    only_in_a: Edits = Edits()  # whole sentences
    only_in_b: Edits = Edits()
    wording: Edits = Edits()
    moved: int = 0  # sentences that only changed their place
    columns: bool = False  # a value stands in another column of its table
    renumbered: int = 0  # labels of paragraphs and notes, and page numbers in a table of contents
    laid_out: bool = False  # one is a PDF, and the order or repetition of some words was put down to its layout
    notes_in_a: bool = False  # only a has speaker notes or hidden slides
    notes_in_b: bool = False
    number_share: float = 0.0  # the share of the words that are numbers that differ
    facts_in_a: bool = False  # the sentences only in a hold a number, name or negation
    facts_in_b: bool = False
    other_rows: bool = False  # two long tables with next to no row in common: only whole rows were compared
    uncased: bool = False  # words changed in a script without capitals, where a name looks like any other word

    def reversed(self) -> Difference:
        """Return how a differs from b."""
        return replace(
            self,
            numbers=self.numbers.reversed(),
            labels=self.labels.reversed(),
            negations=self.negations.reversed(),
            names=self.names.reversed(),
            marks=self.marks.reversed(),
            notes_in_a=self.notes_in_b,
            notes_in_b=self.notes_in_a,
            only_in_a=self.only_in_b.reversed(),
            only_in_b=self.only_in_a.reversed(),
            wording=self.wording.reversed(),
            facts_in_a=self.facts_in_b,
            facts_in_b=self.facts_in_a,
        )


class Overlap(Struct, frozen=True, gc=False):
    """The share of each text that the other also has, and where b's passages lie in a."""

    share_of_a: float
    share_of_b: float
    words: int
    first_word: int
    last_word: int
    opening: str  # the first shared words, quoted from the text


class Pair(Struct, omit_defaults=True, gc=False):
    """Two documents that match. In `contains`, a holds b, and the score is the share of b."""

    a: int
    b: int
    relation: Relation
    score: float
    difference: Difference | None = None
    overlap: Overlap | None = None
    crowd: bool = False  # stands for more pairs than are listed: see CROWD


class KeeperRank(NamedTuple):
    """The sort key for choosing a keeper. Fields count in this order, and more is better."""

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
    """A document paired with its keeper or, if it is in no group, with its closest match."""

    document: int
    other: int
    pair: Pair
    advice: Advice
    group: int = 0  # the group's number, or 0
    status: RowStatus = RowStatus()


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
    last_group: int = 0  # the highest number that a group of these sources ever had
    groups: list[Group] = []  # the most valuable first
    rows: list[ReviewRow] = []  # groups together, the most valuable first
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
