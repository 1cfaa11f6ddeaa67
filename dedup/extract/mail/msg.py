"""Outlook's mail files (MSG): numbered properties in the streams of an OLE container."""

import io
import re
import struct
from datetime import UTC, datetime, timedelta
from typing import Any

import olefile

from dedup.extract.content import Content
from dedup.extract.mail import eml
from dedup.extract.mail.message import Mail, encrypted_mail, party
from dedup.extract.mail.rtf_body import code_page_name, wrapped_html
from dedup.settings import ReadSettings
from dedup.text.decoding import decode

_IMPORTANCE, _CLASS, _SENSITIVITY, _SUBJECT, _SUBMITTED, _HEADERS = 0x17, 0x1A, 0x36, 0x37, 0x39, 0x7D
_AUTHOR = (0x42, 0x5D02, 0x65)  # the name, and where to look for the address
_SENDER = (0xC1A, 0x5D01, 0xC1F)  # who sent it for the author
_RECIPIENT = (0x3001, 0x39FE, 0x3003)
_RECIPIENT_TYPE, _RECIPIENT_TYPES = 0xC15, {1: "To", 2: "Cc", 3: "Bcc"}
_SHOWN_RECIPIENTS = {"To": 0xE04, "Cc": 0xE03, "Bcc": 0xE02}
_PLAIN, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_DATA, _FILE_NAMES, _PATH, _CONTENT_ID = 0x3701, (0x3707, 0x3704, 0x3001), 0x370D, 0x3712
_INTERNET_CODE_PAGE, _CODE_PAGE, _LOCALE = 0x3FDE, 0x3FFD, 0x3FF1
_WINDOWS_PAGES = {20866: 1251, 21866: 1251, 28592: 1250, 28595: 1251, 50220: 932, 51932: 932}
_LANGUAGE_PAGES = {
    0x01: 1256, 0x02: 1251, 0x05: 1250, 0x08: 1253, 0x0D: 1255, 0x0E: 1250, 0x11: 932, 0x12: 949, 0x15: 1250,
    0x18: 1250, 0x19: 1251, 0x1B: 1250, 0x1E: 874, 0x1F: 1254, 0x22: 1251,
}  # fmt: skip
_TOP_HEADER, _ATTACHED_HEADER, _ROW_HEADER = 32, 24, 8  # bytes before the properties of fixed size
_HEADERS_TITLE = re.compile(r"\AMicrosoft Mail Internet Headers.*\n")
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
_YEAR_9000 = 7400 * 365 * 864 * 10**9  # in tenths of a microsecond


class _Properties:
    """Those of a message, a recipient or an attachment."""

    def __init__(self, container: Any, entry: Any, path: list[str], header: int, charsets: list[str]) -> None:
        self._container, self._path = container, path
        self._entries = {kid.name.upper(): kid for kid in entry.kids}
        table = self._stream("__PROPERTIES_VERSION1.0")[header:]
        rows = struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self._numbers: dict[int, int] = dict(rows)
        pages = [self.number(_CODE_PAGE), self.number(_INTERNET_CODE_PAGE)]
        if any(pages):  # the Internet's is that of the mail in transit, and Outlook stores texts in one of Windows'
            pages[1:] = [
                _WINDOWS_PAGES.get(pages[1], pages[1]),
                _LANGUAGE_PAGES.get(self.number(_LOCALE) & 0x3FF, 1252),
            ]
        self._charsets = [*map(code_page_name, filter(None, pages)), *charsets]

    def number(self, id: int, default: int = 0) -> int:
        return self._numbers.get(id, default) & 0xFFFFFFFF

    def time(self, id: int) -> datetime | None:
        ticks = self._numbers.get(id, 0)
        return _EPOCH + timedelta(microseconds=ticks // 10) if 0 < ticks < _YEAR_9000 else None

    def data(self, id: int) -> bytes:
        return self._stream(f"__SUBSTG1.0_{id:04X}0102")

    def text(self, id: int) -> str:
        if wide := self._stream(f"__SUBSTG1.0_{id:04X}001F"):
            return wide.decode("utf-16-le", "replace").rstrip("\0")
        data = self._stream(f"__SUBSTG1.0_{id:04X}001E").rstrip(b"\0")
        return next(filter(None, (eml.declared_text(data, it) for it in ("ascii", *self._charsets))), "") or decode(
            data
        )

    def inner(self, start: str, header: int) -> list["_Properties"]:
        found = (entry for name, entry in sorted(self._entries.items()) if name.startswith(start))
        return [_Properties(self._container, it, [*self._path, it.name], header, self._charsets) for it in found]

    def _stream(self, name: str) -> bytes:
        entry = self._entries.get(name)
        if entry is None or entry.entry_type != olefile.STGTY_STREAM or not entry.size:
            return b""
        data: bytes = self._container.openstream([*self._path, entry.name]).read()
        if len(data) < entry.size:
            raise ValueError("a part of it is cut off")
        return data


def read(data: bytes, settings: ReadSettings) -> Content:
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        return _content(_Properties(container, container.root, [], _TOP_HEADER, []), settings)


def _content(message: _Properties, settings: ReadSettings) -> Content:
    kind = message.text(_CLASS).lower()
    if kind == "ipm.note.smime":
        raise encrypted_mail()
    # A mail that has travelled keeps its headers, which name the parties and the time as its EML file does.
    headers = eml.parse(_HEADERS_TITLE.sub("", message.text(_HEADERS)).encode())
    sent = eml.sent_date(str(headers.get("Date", ""))) or message.time(_SUBMITTED)
    mail = Mail(_parties(message) | eml.parties_of(headers), sent, message.text(_SUBJECT))
    mail.extras.opaque = kind not in ("", "ipm.note", "ipm.post", "ipm.note.smime.multipartsigned")  # has other fields
    if importance := {0: "low", 2: "high"}.get(message.number(_IMPORTANCE, 1)):
        mail.extras.add("other", [f"Importance: {importance}"])
    if sensitivity := message.number(_SENSITIVITY):
        mail.extras.add("other", [f"Sensitivity: {sensitivity}"])
    files = message.inner("__ATTACH_VERSION1.0_", _ROW_HEADER)
    if kind.endswith(".multipartsigned") and len(files) == 1:  # the whole signed message, as it was sent
        eml.add_part(mail, eml.parse(files[0].data(_DATA)))
    else:
        _add_body(mail, message, settings)
        for file in files:
            _attach(mail, file, settings)
    return mail.content("msg")


def _parties(message: _Properties) -> dict[str, list[str]]:
    parties = {"From": [_party(message, _AUTHOR) or _party(message, _SENDER)]}
    for recipient in message.inner("__RECIP_VERSION1.0_", _ROW_HEADER):
        role = _RECIPIENT_TYPES.get(recipient.number(_RECIPIENT_TYPE) & 0xF, "To")
        parties.setdefault(role, []).append(_party(recipient, _RECIPIENT))
    return (
        parties if len(parties) > 1 else parties | {role: [message.text(id)] for role, id in _SHOWN_RECIPIENTS.items()}
    )


def _party(properties: _Properties, ids: tuple[int, ...]) -> str:
    name, *addresses = map(properties.text, ids)
    return party(name, next((it for it in addresses if "@" in it), "" if name else addresses[-1]))


def _add_body(mail: Mail, message: _Properties, settings: ReadSettings) -> None:
    """Add the richest form of the body. Outlook often stores HTML only inside RTF."""
    page, charset = message.data(_HTML), code_page_name(message.number(_INTERNET_CODE_PAGE))
    if source := (eml.declared_text(page, charset) or decode(page)) if page else message.text(_HTML):
        mail.bodies += [("html", source), ("spare", message.text(_PLAIN))]
        return
    rich = _unpacked(message.data(_RTF))
    if b"\\fromhtml" in rich[:200]:
        mail.bodies += [("html", wrapped_html(rich)), ("spare", message.text(_PLAIN))]
    elif rich and not (b"\\fromtext" in rich[:200] and message.text(_PLAIN)):
        from dedup.extract import rtf

        content = rtf.read(rich, settings)
        mail.bodies.append(("tidy", content.text))
        mail.extras.update(content.extras)
    else:
        mail.bodies.append(("plain", message.text(_PLAIN)))


def _unpacked(data: bytes) -> bytes:
    import compressed_rtf

    return bytes(compressed_rtf.decompress(data)).rstrip(b"\0") if data else b""


def _attach(mail: Mail, file: _Properties, settings: ReadSettings) -> None:
    name = next(filter(None, map(file.text, _FILE_NAMES)), "")
    storages = file.inner(f"__SUBSTG1.0_{_DATA:04X}000D", _ATTACHED_HEADER)
    if storages and storages[0].text(_CLASS).lower() not in ("", "ipm.note.smime"):
        mail.attach(name, _content(storages[0], settings))
    elif storages:  # another program's object, or an encrypted mail
        mail.extras.opaque = True
    elif path := not file.data(_DATA) and file.text(_PATH):  # a link to a file on a share or in the cloud
        mail.extras.add_link(path)
    else:
        mail.attach(name, file.data(_DATA), file.text(_CONTENT_ID))
