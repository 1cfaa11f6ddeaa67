"""The editing sessions that Word and Adobe's programs record in a file."""

import re
import struct
from collections.abc import Iterable
from zlib import crc32

from dedup.extract import xml
from dedup.model.documents import History

_DOCX_ROOT = re.compile(rb":rsidRoot \w+:val=[\"']([0-9A-Fa-f]{1,8})[\"']")
_DOCX_SESSION = re.compile(rb":rsid \w+:val=[\"']([0-9A-Fa-f]{1,8})[\"']")
_RTF_TABLE = re.compile(rb"\\rsidtbl([^{}]*)")
_RTF_ROOT = re.compile(rb"\\rsidroot(\d{1,9})")
_RTF_SESSION = re.compile(rb"\\rsid(\d{1,9})")
# Every file that python-docx makes has its template's sessions and none of its own, so it would seem to be the earlier
# version of each such file that was edited in Word.
_PYTHON_DOCX = {0x34616, 0x6063C, 0x15074B, 0x29639D, 0x326F90, 0xAA1D8D, 0xB47730, 0xCB0664, 0xFC693F}

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_MEDIA = "{http://ns.adobe.com/xap/1.0/mm/}"
_EVENT = "{http://ns.adobe.com/xap/1.0/sType/ResourceEvent#}"
_REFERENCE = "{http://ns.adobe.com/xap/1.0/sType/ResourceRef#}"
_PACKET_START, _PACKET_END = b"<x:xmpmeta", b"</x:xmpmeta>"
_CREATED = re.compile(rb":CreateDate(?:>|=[\"'])(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d)")


def docx_history(settings: bytes) -> History | None:
    """Read the list of sessions in a Word file's settings part."""
    root = _DOCX_ROOT.search(settings)
    sessions = {int(session, 16) for session in _DOCX_SESSION.findall(settings)} - _PYTHON_DOCX
    return _history(int(root[1], 16) if root else 0, sessions) if sessions else None


def rtf_history(data: bytes) -> History | None:
    table = _RTF_TABLE.search(data)
    if not table or not (sessions := set(map(int, _RTF_SESSION.findall(table[1]))) - _PYTHON_DOCX):
        return None
    root = _RTF_ROOT.search(data, table.end())
    return _history(int(root[1]) if root else 0, sessions)


def xmp_history(packet: xml.Element) -> History | None:
    """Read an XMP packet, where each saved state has an instance id. The ids of placed pictures do not count."""
    own = packet.findall(f".//{_RDF}RDF/{_RDF}Description")
    sources = [it for description in own for it in description.iterfind(_MEDIA + "DerivedFrom")]
    events = [it for description in own for it in description.iterfind(f"{_MEDIA}History/*/*")]
    origins = [
        *_values(own, _MEDIA + "OriginalDocumentID"),
        *_values(sources, _REFERENCE + "originalDocumentID"),
        *_values(sources, _REFERENCE + "documentID"),
        *_values(own, _MEDIA + "DocumentID"),
    ]
    states = [
        *_values(own, _MEDIA + "InstanceID"),
        *_values(sources, _REFERENCE + "instanceID"),
        *_values(events, _EVENT + "instanceID"),
    ]
    return _history(crc32(origins[0].encode()), {crc32(it.encode()) for it in states}) if origins else None


def pdf_history(data: bytes, created: str) -> History | None:
    """Read a PDF's own XMP packet. Placed pictures bring theirs, so it is known by the PDF's creation date.

    PDFium gives no access to it, but writers leave it uncompressed so that it can be found this way.
    """
    minute, end = created.removeprefix("D:")[:12].encode(), len(data)
    while minute and (end := data.rfind(_PACKET_END, 0, end)) > 0 and (start := data.rfind(_PACKET_START, 0, end)) > 0:
        if (found := _CREATED.search(data, start, end)) and b"".join(found.groups()) == minute:
            return xmp_history(xml.parse_optional(data[start:end] + _PACKET_END))
        end = start
    return None


def _values(holders: Iterable[xml.Element], name: str) -> list[str]:
    """List a property's values. RDF writes one as an attribute or as a child, and may wrap it in a description."""
    places = (place for holder in holders for place in (holder, *holder.iterchildren(_RDF + "Description")))
    return [value for place in places if (value := (place.get(name) or place.findtext(name) or "").strip())]


def _history(origin: int, sessions: set[int]) -> History:
    return History(origin, struct.pack(f"<{len(sessions)}I", *sorted(sessions)))
