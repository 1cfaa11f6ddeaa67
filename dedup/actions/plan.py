"""The plan: what `dedup apply` is going to do."""

from typing import NamedTuple

from msgspec import Struct

from dedup.model.decisions import Decision
from dedup.model.documents import Document


class RefusedError(Exception):
    """The refusal of one action, with its reason and remedy. The run goes on."""


class DecidedPair(NamedTuple):
    """A decision with its two documents as the last scan saw them."""

    decision: Decision
    copy: Document
    keeper: Document


class RequiredFile(NamedTuple):
    """A file that must stay as it is for a move to be safe."""

    path: str
    digest: str


class ArchiveFolder(NamedTuple):
    """A folder of dedup's own in the archive or the drafts folder. Scans leave it out."""

    path: str
    source: str  # the scanned folder that it mirrors; empty for the merge drafts


class Shortcut(NamedTuple):
    path: str
    address: str


class Move(NamedTuple):
    decided: DecidedPair
    required_files: list[RequiredFile]
    archive_folder: ArchiveFolder
    target: str
    shortcut: Shortcut | None
    is_restricted: bool
    target_is_private: bool  # the settings list its folder as private
    after: tuple[str, ...] = ()  # the documents that link to it, unseen by its reviewer, and move in this run too


class Merge(NamedTuple):
    decided: DecidedPair
    archive_folder: ArchiveFolder
    target: str
    target_is_private: bool


class SeeAlso(NamedTuple):
    decided: DecidedPair
    shortcuts: list[Shortcut]  # between two variants that are both kept


class HeldBack(NamedTuple):
    name: str
    reason: str


class Plan(Struct):
    archive: str
    moves: list[Move] = []
    merges: list[Merge] = []
    variants: list[SeeAlso] = []
    to_do: list[DecidedPair] = []  # wiki pages, archive members and URLs, which have to be dealt with by hand
    held: list[HeldBack] = []

    @property
    def has_work(self) -> bool:
        return bool(self.moves or self.merges or self.variants or self.to_do)
