"""What a file's size and first bytes tell: whether it may hold other documents, and whether to read it at all."""

from dedup.extract.formats import format_named
from dedup.extract.sniff import mailbox_format, media_format
from dedup.model.documents import Part, Status
from dedup.settings import MEGABYTE, ReadSettings
from dedup.sources.containers.unpacking import megabytes, too_large
from dedup.sources.containers.wikis import dumps

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_PACKAGE_STARTS = (b"[Content_Types].xml", b"_rels/.rels", b"mimetypeapplication/")
_FIRST_NAME_OFFSET = 30


def part_from_head(size: int, head: bytes, settings: ReadSettings) -> Part | None:
    """Return the only part of a file that need not be read further, or None for any other file."""
    media = media_format(head)
    if media and not (media == "image" and settings.ocr):
        remedy = " If it is a scanned page, run with --ocr." if media == "image" else ""
        return Part(media, Status.UNSUPPORTED, f"Pictures, sound and video are only counted.{remedy}", size=size)
    if size <= min(settings.file_mb, settings.export_mb) * MEGABYTE:
        return None
    if mailbox := mailbox_format(head):  # a higher limit would not help
        return Part(mailbox, Status.UNSUPPORTED, format_named(mailbox).remedy, size=size)
    setting = "export_mb" if may_be_container(head) else "file_mb"
    limit = getattr(settings, setting)
    if size <= limit * MEGABYTE:
        return None
    error = too_large(f"It has {megabytes(size)}", setting, limit)
    return Part(media or "unknown", error.status, error.detail, size=size)


def may_be_container(head: bytes) -> bool:
    return may_be_plain_zip(head) or dumps.may_be_dump(head)


def may_be_plain_zip(head: bytes) -> bool:
    """Tell a ZIP file from an Office file by its first member's name, which spares most of those a second opening."""
    return head.startswith(_ZIP_STARTS) and not head.startswith(_PACKAGE_STARTS, _FIRST_NAME_OFFSET)
