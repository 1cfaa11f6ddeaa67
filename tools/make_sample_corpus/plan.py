"""What `corpus.toml` asks for, and the texts as blocks."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

HERE = Path(__file__).parent
COMPANY = "Larkmoor Coffee Machines"
BRAND_COLOUR = "7A3E1D"
TINT = "F6ECE2"

BlockKind = Literal["title", "heading", "paragraph", "step", "warning", "table"]
MARKERS: dict[str, BlockKind] = {"# ": "title", "## ": "heading", "- ": "step", "> ": "warning"}


class Block(NamedTuple):
    kind: BlockKind
    text: str

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.strip() for cell in line.strip("|").split("|")] for line in self.text.splitlines()]


class Sample(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    text: str
    date: date
    author: str
    edits: list[tuple[str, str]] = []
    form: str = ""
    language: str = "en"

    @property
    def saved(self) -> datetime:
        return datetime.combine(self.date, time(10, 30), UTC)

    @property
    def title(self) -> str:
        return self.blocks()[0].text

    def blocks(self) -> list[Block]:
        source = re.sub(r"(?m)^@(.+)$", lambda line: _text(line[1]).replace("# ", "## ", 1), _text(self.text))
        for old, new in self.edits:
            if source.count(old) != 1:
                raise ValueError(f"{self.path}: {old!r} must occur exactly once in texts/{self.text}.md")
            source = source.replace(old, new)
        return [block for chunk in source.split("\n\n") for block in _blocks(chunk)]


class Wiki(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    key: str
    name: str
    exported: date
    pages: list[Sample]


class Plan(msgspec.Struct, forbid_unknown_fields=True):
    documents: list[Sample]
    copies: dict[str, str]
    wiki: Wiki


def load_plan() -> Plan:
    return msgspec.toml.decode((HERE / "corpus.toml").read_bytes(), type=Plan)


def _text(name: str) -> str:
    return (HERE / "texts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _blocks(chunk: str) -> list[Block]:
    if chunk.startswith("|"):
        return [Block("table", chunk)]
    for marker, kind in MARKERS.items():
        if chunk.startswith(marker):
            return [Block(kind, line.removeprefix(marker)) for line in chunk.splitlines()]
    return [Block("paragraph", chunk)]
