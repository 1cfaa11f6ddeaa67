"""Mail in the Internet's own format (EML)."""

import re
from contextlib import suppress
from datetime import datetime
from email import errors, message_from_bytes, policy, utils
from email.message import Message
from typing import cast

from dedup.errors import UnreadableError
from dedup.extract.content import Content
from dedup.extract.mail.message import PARTIES, Mail, encrypted_mail, party
from dedup.extract.mime_headers import with_line_feeds
from dedup.model.documents import Status
from dedup.settings import ReadSettings
from dedup.text.decoding import decode

# Headers that are in the text, that servers and programs write for each other, or that say how the body is stored.
_HARMLESS = re.compile(
    r"from|to|b?cc|date|subject|sender|received(?:-spf)?|return-.*|delivered-to|delivery-date|envelope-.*|errors-to"
    r"|(?:x|arc|dkim|domainkey|list|mailing|content|mime|thread|resent|original|ironport|auto|disposition|bimi)-.*"
    r"|authentication-results.*|message-id|in-reply-to|references|precedence|user-agent|accept-?language|status|lines"
    r"|feedback-id|autocrypt|msip_labels|spamdiagnostic.*|importance|priority"
)
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_WRAPPED = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_BODIES = {"text/plain": "plain", "text/html": "html", "application/xhtml+xml": "html"}


def read(data: bytes, settings: ReadSettings) -> Content:
    return _mail(parse(data)).content("eml")


def parse(data: bytes) -> Message:
    return message_from_bytes(with_line_feeds(data.removeprefix(b"\xef\xbb\xbf").lstrip()))


def payload(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def declared_text(data: bytes, charset: str) -> str | None:
    """Decode bytes in the encoding that is named for them. Return None if none is, or a wrong one."""
    try:
        return data.decode("cp1252" if charset == "iso-8859-1" else charset)  # as browsers do
    except (LookupError, ValueError):
        return None


def sent_date(header: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        date = utils.parsedate_to_datetime(header)
        return date if 1 < date.year < 9999 else None
    return None


def add_part(mail: Mail, part: Message) -> None:
    """Add what a mail program shows of a MIME part: bodies in their order, and all else as attachments."""
    kind, name = part.get_content_type(), _decoded(part.get_filename() or "")
    inner = cast(list[Message], part.get_payload()) if part.is_multipart() else []
    if kind == "multipart/encrypted" or (kind in _WRAPPED and part.get_param("smime-type") != "signed-data"):
        raise encrypted_mail()
    if kind in _WRAPPED:
        raise UnreadableError(Status.UNSUPPORTED, "Its text is packed into its signature. Open it and save it as PDF.")
    if any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in part.defects):
        mail.extras.opaque = True  # it may be cut off, or its program may only have left out the last line
    if kind in _SIGNATURES:
        mail.extras.signature = True
    elif kind in ("message/rfc822", "message/global") and inner:
        mail.attach(name, _attached_mail(inner[0]))
    elif part.get_content_maintype() == "message" and inner:  # such as a report on a failed delivery
        mail.bodies += [("tidy", block.as_string()) for block in inner]
    elif kind == "multipart/alternative" and inner:
        _add_forms(mail, inner)
    elif inner:
        for shown in inner:
            add_part(mail, shown)
    elif _is_body(part) and not name:
        mail.bodies.append((_BODIES.get(kind, "plain"), _text(part)))
    else:
        mail.attach(name, payload(part), str(part.get("Content-ID", "")))


def _attached_mail(message: Message) -> Content | bytes:
    try:
        return _mail(message).content("eml")
    except UnreadableError:
        return message.as_bytes()  # to be listed with its reason, while the mail around it is read


def _mail(message: Message) -> Mail:
    mail = Mail(parties_of(message))
    for name, raw in message.raw_items():
        name, value = name.capitalize(), _unfolded(raw)
        if name == "Subject":
            mail.subject = " ".join(filter(None, (mail.subject, _decoded(value))))
        elif name == "Date":
            mail.sent = sent_date(value)
            mail.extras.add("other", [] if mail.sent else [value])
        elif name == "Importance" and value.lower() != "normal":
            mail.extras.add("other", [f"{name}: {value.lower()}"])
        elif not _HARMLESS.fullmatch(name.lower()):
            mail.extras.add("other", [f"{name}: {_decoded(value)}"])
    add_part(mail, message)
    return mail


def parties_of(message: Message) -> dict[str, list[str]]:
    parties: dict[str, list[str]] = {}
    for name, raw in message.raw_items():
        if name.capitalize() in PARTIES:
            parties.setdefault(name.capitalize(), []).extend(_parties(_unfolded(raw)))
    return parties


def _unfolded(raw: str) -> str:
    return " ".join((raw if raw.isascii() else decode(raw.encode(errors="surrogateescape"))).split())


def _parties(value: str) -> list[str]:
    pairs = utils.getaddresses([value])
    if pairs and all("@" in address for _, address in pairs):
        return [party(_decoded(name), address) for name, address in pairs]
    return [party(_decoded(value), "")] if value else []  # names without addresses, which the parser would cut up


def _decoded(value: str) -> str:
    return str(policy.default.header_factory("subject", value)) if "=?" in value else value


def _is_body(part: Message) -> bool:
    is_text = part.get_content_type() in _BODIES or part.get_content_maintype() == "multipart"  # with no parts found
    return is_text and part.get_content_disposition() != "attachment"


def _add_forms(mail: Mail, forms: list[Message]) -> None:
    """Add the last form of the body, which is the richest, and whatever is no form of it, such as an invitation."""
    texts = [form for form in forms if form.is_multipart() or (_is_body(form) and payload(form).strip())]
    before = len(mail.bodies)
    for shown in (*texts[-1:], *(form for form in forms if not (form.is_multipart() or _is_body(form)))):
        add_part(mail, shown)
    if plain := next((form for form in texts[:-1] if form.get_content_type() == "text/plain"), None):
        mail.bodies.append(("spare" if len(mail.bodies) > before else "plain", _text(plain)))


def _text(part: Message) -> str:
    text = declared_text(payload(part), part.get_content_charset("")) or decode(payload(part))
    if str(part.get_param("format", "")).lower() == "flowed":  # a space at a line's end marks a wrapped line
        joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        return re.sub(r"(?<!\n--) \r?\n(?![\r\n>])", joint, text)
    return text
