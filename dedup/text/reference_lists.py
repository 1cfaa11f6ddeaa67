"""The targets that a document points to, packed so that those of a million documents fit in memory."""

import re
from collections.abc import Iterable

from dedup.text.packing import compress, decompress

_LONGEST = 2_000  # characters; more is data in an address, and no path
# A place in the document itself, the top of a site, or an address that opens no file.
_NO_DOCUMENT = re.compile(
    r"[#?]|(?:https?:)?//[^/]*/?(?:#|$)|(?:mailto|tel|sms|callto|javascript|data|cid|about|blob):", re.IGNORECASE
)


def packed_references(targets: Iterable[str]) -> bytes:
    """Pack the targets as they are written, without those that cannot be a file or a wiki page."""
    stripped = (target.strip() for target in targets if len(target) <= _LONGEST)
    kept = sorted({target for target in stripped if target and not _NO_DOCUMENT.match(target)})
    return compress("\0".join(kept).encode(errors="surrogatepass")) if kept else b""


def unpacked_references(packed: bytes) -> list[str]:
    return decompress(packed).decode(errors="surrogatepass").split("\0") if packed else []
