"""How two files differ in what they hold beside their texts."""

from collections.abc import Iterator

from dedup.extract.formats import format_named
from dedup.model.documents import Document, Traits

_NONE = Traits()
_FLAGS = ("signature", "comments", "tracked_changes")
_KINDS = (
    "sheet_names", "pictures", "formulas", "charts", "attachments", "links", "remarks", "headers_footers", "other",
    "formatting",
)  # fmt: skip


def differing_traits(a: Document, b: Document) -> list[str]:
    """Name the traits in which two files of different bytes differ. Across formats, only those that both can hold."""
    if not (a.traits or b.traits):
        return []
    ours, theirs = a.traits or _NONE, b.traits or _NONE
    flags = [flag for flag in _FLAGS if getattr(ours, flag) != getattr(theirs, flag)]
    if ours.signature and theirs.signature:  # a signature is of the bytes, so these are two
        flags.append("signature")
    return [*flags, *_differing_kinds(a, b), *["opaque"] * (ours.opaque or theirs.opaque)]


def would_lose(copy: Document, keeper: Document) -> bool:
    """Tell whether the copy may hold something beside its text that the keeper lacks."""
    own, kept = copy.traits or _NONE, keeper.traits or _NONE
    kinds = (kind for kind in _KINDS if kind != "formatting")
    unread_remarks = (own.comments or own.tracked_changes) and not own.remarks
    return (
        own.signature
        or own.opaque
        or unread_remarks
        or any(getattr(own, it) not in ("", getattr(kept, it)) for it in kinds)
    )


def _differing_kinds(a: Document, b: Document) -> Iterator[str]:
    formats = format_named(a.format), format_named(b.format)
    is_one_medium = bool(formats[0].medium) and formats[0].medium == formats[1].medium
    for kind in _KINDS:
        ours, theirs = getattr(a.traits or _NONE, kind), getattr(b.traits or _NONE, kind)
        if ours == theirs or (kind == "formatting" and a.text_hash != b.text_hash):
            continue
        if a.format == b.format:
            yield kind
        elif all(kind in format.holds for format in formats):
            # Each format stores the other kinds in its own way, so only their presence can be compared.
            is_portable = kind in ("links", "sheet_names") or (kind == "pictures" and is_one_medium)
            is_portable |= is_one_medium and formats[0].medium == "mail"  # both formats hold the files as they are
            if is_portable or not (ours and theirs):
                yield kind
