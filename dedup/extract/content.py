"""What a reader returns, and helpers that build its date and traits."""

import hashlib
import time
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from dedup.errors import UnreadableError
from dedup.model.documents import Status, Traits
from dedup.text.dates import DAY, iso_time

_EARLIEST_DATE = datetime(1981, 1, 1, tzinfo=UTC).timestamp()  # programs write 1601, 1970 or 1980 for "unknown"


class Content(Struct, gc=False):
    format: str
    text: str  # in the form that `paragraphs.tidy` gives
    title: str = ""
    author: str = ""
    dated: float | None = None  # when the document itself says it was last changed, in Unix time
    traits: Traits | None = None


def document_date(iso_date: str | None) -> float | None:
    """Parse the date that a document gives for itself. Return None if it is missing, malformed or implausible."""
    seconds = iso_time(iso_date)
    return seconds if seconds and _EARLIEST_DATE < seconds < time.time() + DAY else None


def traits_of(
    *, signature: bool = False, comments: bool = False, tracked_changes: bool = False, pictures: Iterable[int] = ()
) -> Traits | None:
    """Build a document's traits, or None if it has none. `pictures` are checksums, whose order does not count."""
    checksums = sorted(set(pictures))
    if not (signature or comments or tracked_changes or checksums):
        return None
    digest = hashlib.sha256(repr(checksums).encode()).hexdigest()[:16] if checksums else ""
    return Traits(signature, comments, tracked_changes, digest)


def with_headers_footers(content: Content, lines: Iterable[str]) -> Content:
    """Add a digest of the headers and footers: no part of the text, but maybe all that tells two contracts apart."""
    if words := sorted({word for line in lines for word in line.split()}):
        digest = hashlib.sha256(repr(words).encode()).hexdigest()[:16]
        content.traits = replace(content.traits or Traits(), headers_footers=digest)
    return content


def needs_password() -> UnreadableError:
    return UnreadableError(Status.ENCRYPTED, "It needs a password to open. Save a copy without the password.")
