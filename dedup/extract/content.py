"""What a reader returns."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct, field

from dedup.errors import UnreadableError
from dedup.extract.extras import Extras
from dedup.model.documents import History, Status, Traits
from dedup.text.dates import DAY, iso_time

_EARLIEST_DATE = datetime(1981, 1, 1, tzinfo=UTC).timestamp()  # programs write 1601, 1970 or 1980 for "unknown"


class Content(Struct, gc=False):
    format: str
    text: str  # in the form that `paragraphs.tidy` gives
    title: str = ""
    author: str = ""
    dated: float | None = None  # when the document itself says it was last changed, in Unix time
    extras: Extras = field(default_factory=Extras)
    attachments: Sequence["Attachment"] = ()  # documents of their own, as the members of an archive are
    history: History | None = None

    @property
    def traits(self) -> Traits | None:
        return self.extras.traits()


class Attachment(NamedTuple):
    name: str
    data: bytes | Content  # a mail inside a mail has no bytes of its own, and is read with it


def document_date(iso_date: str | None) -> float | None:
    """Parse the date that a document gives for itself. Return None if it is missing, malformed or implausible."""
    seconds = iso_time(iso_date)
    return seconds if seconds and _EARLIEST_DATE < seconds < time.time() + DAY else None


def needs_password() -> UnreadableError:
    return UnreadableError(Status.ENCRYPTED, "It needs a password to open. Save a copy without the password.")
