"""A mail as its reader sees it, whichever format it was saved in."""

import re
from datetime import UTC, datetime
from zlib import crc32

from msgspec import Struct, field

from dedup.errors import UnreadableError
from dedup.extract.content import Attachment, Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.paragraphs import one_line, tidy
from dedup.model.documents import Status

PARTIES = ("From", "To", "Cc", "Bcc")
_CONTENT_ID = re.compile(r"cid:([^\s\"'<>)]+)")


class Mail(Struct):
    parties: dict[str, list[str]] = field(default_factory=dict)  # by the names in PARTIES
    sent: datetime | None = None
    subject: str = ""
    # Each is "html", "plain", "tidy" or "spare", and its source. A spare one is the plain form of the one before it.
    bodies: list[tuple[str, str]] = field(default_factory=list)
    attachments: list[tuple[str, Attachment]] = field(default_factory=list)  # each after its content id
    extras: Extras = field(default_factory=Extras)

    def content(self, format: str) -> Content:
        """Return the head and body as one text. Pictures in the body are part of it, and no attachments."""
        used = {id for kind, source in self.bodies if kind == "html" for id in _CONTENT_ID.findall(source)}
        inline = {f"cid:{id}": file.data for id, file in self.attachments if id in used and _is_picture(file)}
        attached = [file for id, file in self.attachments if f"cid:{id}" not in inline]
        body: list[str] = []
        for kind, source in self.bodies:
            if kind != "spare" or not body[-1]:
                body.append(self._body_text(kind, source, inline))
        self.extras.add("attachments", [(file.name, _checksum(file)) for file in attached])
        sent = self.sent and self.sent.replace(tzinfo=self.sent.tzinfo or UTC).astimezone(UTC)
        head = {party: ", ".join(self.parties.get(party, ())) for party in PARTIES} | {
            "Date": f"{sent:%Y-%m-%d %H:%M:%S} UTC" if sent else "",
            "Subject": self.subject,
            "Attachments": ", ".join(sorted(file.name for file in attached)),
        }
        lines = [f"{name}: {shown}" for name, value in head.items() if (shown := one_line(value))]
        self.extras.add("other", lines)  # with another head it is another mail, and no version of this one
        text, dated = "\n".join(filter(None, [*lines, *body])), document_date(sent.isoformat() if sent else None)
        return Content(format, text, one_line(self.subject), one_line(head["From"]), dated, self.extras, attached)

    def attach(self, name: str, data: bytes | Content, content_id: str = "") -> None:
        """Add a file, or a mail that has been read. The latter is named by its subject, as mail programs show it."""
        if name.lower().endswith(".rpmsg"):
            raise encrypted_mail()
        name = data.title.replace("/", "-") if isinstance(data, Content) else re.split(r"[/\\]", name)[-1]
        name = one_line(name) or f"Attachment {len(self.attachments) + 1}"
        self.attachments.append((content_id.strip("<> "), Attachment(name, data)))

    def _body_text(self, kind: str, source: str, inline: dict[str, bytes | Content]) -> str:
        if kind == "html":
            from dedup.extract.html import fragment_text

            pictures = {address: data for address, data in inline.items() if isinstance(data, bytes)}
            return fragment_text(source, self.extras, pictures.get)
        from dedup.extract.txt import plain_text

        return tidy(source) if kind == "tidy" else plain_text(source)


def party(name: str, address: str) -> str:
    """Spell a sender or recipient. Outlook repeats the address, in quotes, for a name that it does not know."""
    name = name.strip(" '\"")
    if not address or name.lower() in ("", address.lower()):
        return address or name
    return f"{name} <{address}>"


def encrypted_mail() -> UnreadableError:
    return UnreadableError(Status.ENCRYPTED, "The mail is encrypted. Open it in a mail program and save it as PDF.")


def _is_picture(file: Attachment) -> bool:
    from dedup.extract.sniff import media_format

    return isinstance(file.data, bytes) and media_format(file.data[:4096]) == "image"


def _checksum(file: Attachment) -> int:
    data = file.data
    return crc32(data if isinstance(data, bytes) else repr((data.text, data.traits)).encode(errors="replace"))
