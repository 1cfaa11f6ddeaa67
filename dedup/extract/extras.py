"""What a file holds beside its text, collected by kind. Two files are the same only if these agree too.

A reader adds everything that is not in the text, except what is known to be harmless. It adds values that stay the same
when the file is saved again: a picture's checksum and not its name, a chart's figures and not its XML.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any, Literal, Self, get_args
from urllib.parse import unquote, urljoin

import xxhash

from dedup.model.documents import Traits
from dedup.text.reference_lists import packed_references
from dedup.text.tracking import untracked
from dedup.text.word_sets import packed_words

ExtraKind = Literal[
    "pictures", "headers_footers", "formulas", "charts", "attachments", "links", "remarks", "other", "formatting",
    "sheet_names",
]  # fmt: skip
EXTRA_KINDS: tuple[ExtraKind, ...] = get_args(ExtraKind)
_NOT_RELATIVE = re.compile(r"[/\\#]|[a-zA-Z][\w+.-]*:|$")
_NOT_SHOWN = ("mailto:", "https://", "http://", "www.")  # programs add these to an address that was typed


class Extras:
    def __init__(
        self, *, signature: bool = False, comments: bool = False, tracked_changes: bool = False, opaque: bool = False
    ) -> None:
        self.signature, self.comments, self.tracked_changes, self.opaque = signature, comments, tracked_changes, opaque
        self._values: defaultdict[ExtraKind, set[str]] = defaultdict(set)
        self._targets: set[str] = set()

    def add(self, kind: ExtraKind, values: Iterable[object]) -> Self:
        """Add values, whose order and number do not count. A picture or file is the CRC-32 of its bytes."""
        self._values[kind].update(filter(None, map(str, values)))
        return self

    def add_headers_footers(self, lines: Iterable[str]) -> None:
        words = [line.split() for line in lines]
        self.add("headers_footers", (word for line in words for word in line))
        self.add("formatting", map("".join, words))  # their order

    def refer_to(self, targets: Iterable[str]) -> None:
        """Note what the document points to, as it is written. This tells who needs a file, and is never compared."""
        self._targets.update(targets)

    def start_references_at(self, base: str) -> None:
        """Make the relative references start at a folder's path or address, and not where the document lies."""
        self._targets = {_from_base(base, target.strip()) for target in self._targets}

    def add_link(self, target: str, label: str = "", written: str | None = None) -> None:
        """Add a link's target, unless it leads to a place in the document itself, or its label spells it out.

        `written` is the target as the file has it, where the reader compares it in another form.
        """
        self._targets.add(target if written is None else written)
        address = bare_address(target)
        if not address.startswith("#") and address != bare_address(label):
            self.add("links", [address])
            self.add("formatting", ["".join(label.split()) + address] if label else [])

    def add_links(self, targets: Collection[str], text: str) -> None:
        """Add links whose labels are not at hand, except those that the text spells out anywhere."""
        words = text.split() if targets else ()
        spelled_out = {bare_address(word.strip("()[]<>\"'“”.,;:")) for word in words if "." in word}
        for target in targets:
            self.add_link(target, target if bare_address(target) in spelled_out else "")

    def update(self, other: Self) -> None:
        self._targets |= other._targets
        for kind, values in other._values.items():
            self._values[kind] |= values
        for flag in ("signature", "comments", "tracked_changes", "opaque"):
            setattr(self, flag, getattr(self, flag) or getattr(other, flag))

    def references(self) -> bytes:
        return packed_references(self._targets)

    def traits(self) -> Traits | None:
        digests: dict[str, Any] = {kind: _digest(values) for kind, values in self._values.items() if values}
        if printed := [*self._values.get("headers_footers", ()), *self._values.get("charts", ())]:
            digests["printed_words"] = packed_words(printed)
        traits = Traits(self.signature, self.comments, self.tracked_changes, self.opaque, **digests)
        return None if traits == Traits() else traits


def bare_address(target: str) -> str:
    address = unquote(untracked(target.strip())).replace("\\", "/")
    for start in _NOT_SHOWN:
        address = address.removeprefix(start)
    return address.rstrip("/")


def _from_base(base: str, target: str) -> str:
    if "://" in base and not target.startswith("#"):
        with suppress(ValueError):
            return urljoin(base, target)
    return target if _NOT_RELATIVE.match(target) else base[: base.rfind("/") + 1] + target


def _digest(values: set[str]) -> str:
    return xxhash.xxh3_64_hexdigest("\0".join(sorted(values)).encode(errors="surrogatepass"))
