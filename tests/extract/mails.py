"""One letter as an EML and as an MSG file."""

import struct
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from typing import NamedTuple

import compressed_rtf

from tests.extract.builders import compound_file

NAME = "Zoë Hart"


class Letter(NamedTuple):
    subject: str = "Mooring"
    html: str = "<p>Please sign it.</p>"
    files: tuple = ()  # (name, bytes or Letter); a name that starts with cid: is a picture in the body
    sender: str = "zoe@example.org"
    to: str = "crew@example.org"
    cc: str = ""
    sent: datetime = datetime(2024, 5, 1, 8, tzinfo=UTC)


def message(letter):
    mail = EmailMessage()
    head = {"From": f"{NAME} <{letter.sender}>", "To": letter.to, "Cc": letter.cc, "Subject": letter.subject}
    for name, value in (head | {"Date": letter.sent}).items():
        if value:
            mail[name] = value
    mail.set_content("The same in plain text")
    mail.add_alternative(letter.html, subtype="html")
    for name, data in letter.files:
        if isinstance(data, Letter):
            mail.add_attachment(message(data))
        else:
            cid = f"<{name[4:]}>" if name.startswith("cid:") else None
            mail.add_attachment(data, "application", "octet-stream", filename=name, cid=cid)
    return mail


def eml(letter):
    return message(letter).as_bytes()


def properties(values, header):
    streams, table = {}, bytes(header)
    for id, value in values.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 3, id, 0, value)
        elif isinstance(value, str):
            streams[f"__substg1.0_{id:04X}001F"] = value.encode("utf-16-le")
        else:
            streams[f"__substg1.0_{id:04X}0102"] = value
    return streams | {"__properties_version1.0": table}


def under(folder, streams):
    return {f"{folder}/{name}": data for name, data in streams.items()}


def msg_streams(letter, header, rtf=None):
    ticks = (letter.sent - datetime(1601, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1) * 10
    body = {0x1009: compressed_rtf.compress(rtf)} if rtf else {0x1013: letter.html}
    head = {0x1A: "IPM.Note", 0x37: letter.subject, 0x39: ticks, 0x42: NAME, 0x65: "/O=ACME", 0x5D02: letter.sender}
    streams = properties(head | body, header)
    for kind, address in enumerate(filter(None, (letter.to, letter.cc)), 1):
        recipient = properties({0xC15: kind, 0x3001: f"'{address}'", 0x3003: address}, 8)
        streams |= under(f"__recip_version1.0_#{kind:08X}", recipient)
    for number, (name, data) in enumerate(letter.files):
        if isinstance(data, Letter):
            file = properties({}, 8) | under("__substg1.0_3701000D", msg_streams(data, 24))
        else:
            file = properties({0x3707: name, 0x3701: data, 0x3712: name.removeprefix("cid:")}, 8)
        streams |= under(f"__attach_version1.0_#{number:08X}", file)
    return streams


def msg(letter, rtf=None):
    """Files must be 4 KB or more, since `compound_file` pads shorter ones."""
    return compound_file(msg_streams(letter, 32, rtf))
