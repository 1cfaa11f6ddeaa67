"""Web pages as a crawl finds them and as the report lists them."""

from enum import StrEnum

from msgspec import Struct

from dedup.model.documents import Document, Status


class FetchOutcome(StrEnum):
    """The result of requesting a URL."""

    LOADED = "loaded"
    MOVED = "permanent-redirect"
    DIVERTED = "temporary-redirect"
    LOOP = "redirect-loop"
    TOO_MANY_REDIRECTS = "too-many-redirects"
    OFF_SITE = "redirect-off-site"
    BLOCKED = "blocked"
    LOGIN = "login-page"
    FAILED = "failed"


class Revisit(StrEnum):
    EVERY_RUN = "every run"
    DAILY = "daily"
    ROTATION = "in rotation"


class Markup(Struct, omit_defaults=True):
    """What a page says about itself and other pages. Its URLs are absolute."""

    title: str = ""
    description: str = ""
    language: str = ""
    canonicals: list[str] = []
    alternates: dict[str, str] = {}  # by hreflang code
    links: dict[str, tuple[str, ...]] = {}  # each target's anchor texts
    asks_password: bool = False


class Sitemap(Struct, omit_defaults=True):
    pages: dict[str, float] = {}  # when each was last changed, or 0
    sitemaps: list[str] = []


class Visit(Struct, omit_defaults=True):
    """The response for one URL, without following redirects. The index keeps those that did not fail."""

    url: str
    outcome: FetchOutcome = FetchOutcome.LOADED
    code: int = 0
    status: Status = Status.OK
    detail: str = ""
    passing: bool = False  # a temporary failure, which says nothing about the page
    target: str = ""  # of a redirect
    markup: Markup | None = None
    sitemap: Sitemap | None = None
    documents: list[Document] = []  # an archive holds several
    fingerprint: str = ""
    fingerprint_with_metadata: str = ""
    served: str = ""  # the digest and content type of the response body
    etag: str = ""
    last_modified: str = ""
    checked: float = 0.0  # when the server last confirmed it
    changed: float = 0.0  # when a scan last found it different
    signature: str = ""  # of the settings that it was read with

    @property
    def document(self) -> Document | None:
        """The page or file itself, rather than something inside it."""
        return next((document for document in self.documents if not document.member), None)


class WebPage(Struct):
    """A URL with its redirects followed."""

    url: str
    source: str
    outcome: FetchOutcome
    code: int
    end: Visit  # the answer at the end of the redirects, or why there is none
    hops: list[str] = []  # the URLs that it redirects through, the final one included
    revisit: Revisit | None = None

    @property
    def final_url(self) -> str:
        return self.hops[-1] if self.hops else self.url

    @property
    def markup(self) -> Markup | None:
        """The markup of a page that loaded, or None: a redirect has no markup of its own."""
        return self.end.markup if self.outcome is FetchOutcome.LOADED else None


class Flag(StrEnum):
    CANONICAL_MISSING = "canonical tag missing"
    CANONICAL_CONFLICT = "canonical tags conflict"
    CANONICAL_DIFFERS = "canonical tag differs from the final URL"
    CANONICAL_BROKEN = "canonical tag names a URL that redirects or fails"
    REDIRECT_CHAIN = "redirect chain"
    HREFLANG_INCOMPLETE = "hreflang tags missing or not reciprocal"
    LINKED_WITH_PARAMETERS = "linked with needless parameters"


class Remedy(StrEnum):
    STRIP_PARAMETERS = "strip parameters"
    STRIP_FROM_LINKS = "strip parameters from links"
    REDIRECT = "redirect"
    SET_CANONICAL = "set canonical"
    NOINDEX_PRINT = "noindex the print view"
    SET_HREFLANG = "set hreflang"
    UPDATE_LINKS = "update links"
    SHORTEN_CHAIN = "redirect in one step"
    REPAIR_REDIRECT = "repair the redirect"
    REPAIR_LINKS = "repair or remove links"


class Fix(Struct, frozen=True, omit_defaults=True):
    remedy: Remedy
    target: str = ""  # the URL to point to


class Anchor(Struct, frozen=True):
    """A link text and its count. It quotes the linking pages, so a few of those are named."""

    text: str
    count: int
    pages: tuple[str, ...]


class WebRow(Struct, omit_defaults=True):
    url: str
    final_url: str = ""
    status: str = ""  # a document's status, or an outcome that says more
    code: int = 0
    detail: str = ""  # names no page
    words: int = 0
    fingerprint: str = ""
    canonical_tags: list[str] = []
    group: int = 0
    similarity: float | None = None  # the average of the group's members against its keeper
    canonical_page: str = ""  # the page of its group and locale that should stay
    fixes: list[Fix] = []
    flags: list[Flag] = []
    hops: list[str] = []
    inbound: int = 0
    update_on: list[str] = []  # the pages whose links to this URL need updating
    anchors: list[Anchor] = []
    hreflang: dict[str, str] = {}
    revisit: Revisit | None = None
    checked: float | None = None
