"""Files as a source lists them, and the documents found in them."""

from enum import StrEnum

from msgspec import Struct, json
from xxhash import xxh3_64_hexdigest

from dedup.sources.table import SourceType, source_type_of

MEMBER_SEPARATOR = "!/"
MEDIA_FORMATS = frozenset({"image", "audio", "video"})  # counted, but neither hashed nor matched
NOT_READ_YET = "Not read yet: the scan stopped at its time limit. The next scan goes on from here."
CONTAINER_DIGITS = 16  # enough to tell one state of a file from the next, and stored a million times
_BEFORE_TRAITS = "-"


class Status(StrEnum):
    OK = "ok"
    TOO_SHORT = "too-short"
    NO_TEXT = "no-text"
    ENCRYPTED = "encrypted"
    CORRUPT = "corrupt"
    UNSUPPORTED = "unsupported"
    TOO_LARGE = "too-large"
    TIMED_OUT = "timed-out"
    UNREACHABLE = "unreachable"
    CLOUD_ONLY = "cloud-only"
    REMOVED = "removed"  # from its wiki, since the old export that holds it was made


NOT_READ = (Status.UNREACHABLE, Status.CLOUD_ONLY, Status.TIMED_OUT)  # the text may be unchanged


class Kind(StrEnum):
    FILE = "file"
    PAGE = "page"
    ATTACHMENT = "attachment"


class Entry(Struct, gc=False):
    """A file as its folder lists it."""

    path: str
    source: str
    size: int = 0
    modified_ns: int = 0
    changed_ns: int = 0  # the change time, which programs cannot set back; 0 where the file system has none
    file_id: str = ""  # empty where the file system has none
    read_as: str = ""  # what its name and folder say about how to read it; nearly always empty
    cloud_only: bool = False

    @property
    def token(self) -> tuple[int, int, int]:
        """A value that changes whenever the content does."""
        return self.size, self.modified_ns, self.changed_ns


class Fault(Struct, frozen=True):
    """A source, or a folder in it, that could not be reached."""

    place: str
    reason: str


class Traits(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a file holds beside its text. Each string is the digest of one kind of thing, and empty without any."""

    signature: bool = False
    comments: bool = False
    tracked_changes: bool = False
    opaque: bool = False  # its reader cannot see all that it holds
    pictures: str = ""
    headers_footers: str = ""
    formulas: str = ""
    charts: str = ""
    sheet_names: str = ""
    attachments: str = ""  # and embedded files
    links: str = ""  # their targets
    remarks: str = ""  # what the comments and tracked changes say
    other: str = ""  # all else that is not known to be harmless
    formatting: str = ""  # the colours and places of things, which can be compared only where the texts are equal
    printed_words: bytes = (
        b""  # of its headers, footers and charts, which a PDF may have in its text: see `word_sets.py`
    )

    @property
    def digest(self) -> str:
        return xxh3_64_hexdigest(json.encode(self, order="sorted"))


class WikiPage(Struct, frozen=True, omit_defaults=True, gc=False):
    """The identity of a wiki page or attachment, which stays the same from one export to the next."""

    wiki: str
    space: str
    id: str
    exported: float | None = None
    whole: bool = False  # its export says that it holds every page


class History(Struct, frozen=True, array_like=True, gc=False):
    """The editing sessions that a file records. A later version has those of an earlier one, and more."""

    origin: int  # stands for the file that it began as; 0 if that is not recorded
    sessions: bytes = b""  # four for each


class Part(Struct, omit_defaults=True, gc=False):
    """One document in a file, as far as the file's bytes tell. Most files hold exactly one."""

    format: str
    status: Status = Status.OK
    detail: str = ""  # why it has no text, and what to do about it
    member: str = ""  # its path inside an archive or export
    kind: Kind = Kind.FILE
    digest: str = ""  # SHA-256 of its own bytes; empty where they were not read
    size: int = 0
    title: str = ""
    author: str = ""
    dated: float | None = None  # when the document itself says it was last changed, in Unix time
    traits: Traits | None = None
    page: WikiPage | None = None
    references: bytes = b""  # the targets that it points to, as written: see `reference_lists.py`
    history: History | None = None


class Document(Part, kw_only=True, omit_defaults=True, gc=False):
    """A part, together with its place in a source."""

    name: str  # the absolute path, PATH!/MEMBER, or the URL
    source: str
    modified: float | None = None  # the file's date
    file_id: str = ""
    container: str = ""  # for a member: how the digest of its file begins
    link: str = ""  # the live page, for wiki pages with a base URL
    id: int = 0  # follows the document through renames and moves
    guesses: int = 0  # how often a scan could only guess that a file was this document
    text_id: int = 0  # the index's number for its text; 0 without text
    text_hash: str = ""  # of the text with case and white space folded
    traits_hash: str = ""  # empty without traits or text
    words: int = 0
    language: str = ""

    @property
    def date(self) -> float | None:
        return self.dated or self.modified

    @property
    def content(self) -> str:
        """What a verdict applies to: the text together with the traits, or the bytes where there is no text."""
        return self.text_hash + _BEFORE_TRAITS + self.traits_hash if self.traits_hash else self.text_key

    @property
    def text_key(self) -> str:
        """The content without the traits."""
        return self.text_hash or self.digest

    def drop_text(self) -> None:
        """Make it a document that is only listed, and matches nothing."""
        self.text_id, self.words, self.digest, self.text_hash, self.traits_hash = 0, 0, "", "", ""

    @property
    def source_type(self) -> SourceType:
        return source_type_of(self.name)

    @property
    def is_loose_file(self) -> bool:
        """Tell whether it is a file of its own, which can be moved without breaking an archive, export or site."""
        return self.source_type.is_local and not (self.member or self.page)

    @property
    def path(self) -> str:
        """The path of the file that holds it."""
        return self.name.removesuffix(MEMBER_SEPARATOR + self.member) if self.member else self.name


def text_key_of(content: str) -> str:
    return content.partition(_BEFORE_TRAITS)[0]


def possible_paths(name: str) -> list[str]:
    """List the paths that a document's file may have. There can be several, as a folder's name can end in "!" too."""
    pieces = name.split(MEMBER_SEPARATOR)
    return [MEMBER_SEPARATOR.join(pieces[:count]) for count in range(1, len(pieces) + 1)]
