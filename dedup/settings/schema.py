"""Every setting, with its type and default. `config/dedup.toml` explains them to users."""

from typing import Annotated, Literal

from msgspec import Meta

from dedup.settings.base import Amount, Count, Section, Share
from dedup.settings.web import WebSettings


class MatchSettings(Section, frozen=True):
    method: str = "cosine"
    duplicate: Share | None = None  # each method has its own default bands
    similar: Share | None = None
    contains: Share = 0.80
    across: bool = False
    stopwords: tuple[str, ...] = ()
    ignore_text: tuple[str, ...] = ()
    boilerplate_documents: Annotated[int, Meta(ge=3)] = 6
    model: str = ""
    word_vectors: str = ""


class FolderSettings(Section, frozen=True):
    """Absolute paths or URLs, once the settings are loaded."""

    master: tuple[str, ...] = ()
    quote: tuple[str, ...] = ()
    restricted: tuple[str, ...] = ()
    always_denied: tuple[str, ...] = ()
    whole_exports: tuple[str, ...] = ()  # the wiki exports in these hold every page
    private: tuple[str, ...] = ()  # the user vouches that only the right people can open these


class ReadSettings(Section, frozen=True):
    """All that decides what text a file gives, limits included."""

    ocr: bool = False
    ocr_languages: str = "eng"
    articles: Literal["built-in", "trafilatura"] = "built-in"
    tika_url: str = ""
    tika_ca_file: str = ""
    file_mb: Amount = 500
    export_mb: Amount = 50_000  # archives and wiki exports, which are streamed
    unpacked_mb: Amount = 1_000  # what one document may unpack to
    nesting: Count = 4
    members: Count = 500_000
    seconds: Amount = 300
    memory_mb: Amount = 4_000


class Reviewer(Section, frozen=True):
    name: str
    restricted: tuple[str, ...] = ()  # the restricted folders that this reviewer may see


class ReviewSettings(Section, frozen=True):
    four_eyes: bool = True
    reviewers: tuple[Reviewer, ...] = ()
    drafts: str = ""
    shortcuts: bool = False


class Origin(Section, frozen=True):
    """Where the settings came from."""

    file: str = ""
    sources: tuple[str, ...] = ()  # those in the file, which a command may have replaced
    unstated: tuple[str, ...] = ()  # the keys of [folders] that were not given, and are taken from earlier scans


class Settings(Section, frozen=True):
    sources: tuple[str, ...] = ()
    urls: str = ""  # a file with a URL on each line
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    out: str = "dedup-report"
    state: str = ".dedup"
    publish: str = ""
    export: tuple[Literal["csv", "json", "pdf"], ...] = ()
    workers: Count | None = None
    scheduler: str = ""
    stop_after: str = ""
    after_scan: tuple[str, ...] = ()
    links: dict[str, str] = {}  # from a folder as the scan sees it to the path or address that readers use
    wikis: dict[str, str] = {}  # from an export's path, or a space's key, to the live wiki's base URL
    match: MatchSettings = MatchSettings()
    folders: FolderSettings = FolderSettings()
    read: ReadSettings = ReadSettings()
    web: WebSettings = WebSettings()
    review: ReviewSettings = ReviewSettings()
    origin: Origin = Origin()  # no setting: the loader fills it in
