"""Small findings, built without scanning."""

import time
from hashlib import sha256
from pathlib import Path

import openpyxl

from dedup.findings.keepers import Preferences, keeper_ranks
from dedup.model.differences import Difference, Edits
from dedup.model.documents import Document
from dedup.model.findings import Findings, Group, Pair, ReviewRow, Scan
from dedup.model.relations import Relation
from dedup.model.roles import Advice
from dedup.sources.areas import Area

SHARE = Path("/srv/share").absolute()
NUMBERS = Difference(numbers=Edits(1, (("4711", "4712"),)))


def on_share(name):
    return str(SHARE / name)


def document(id, name=None, text=None, saved="", **fields):
    """Documents with the same `text` have the same text, and the same bytes unless `saved` differs."""
    text = text or f"text {id}"
    defaults = {
        "format": "docx",
        "source": str(SHARE),
        "size": 1000,
        "words": 300,
        "text_id": id,
        "modified": time.mktime((2025, 3, 4, 12, 0, 0, 0, 0, -1)),
        "text_hash": sha256(text.encode()).hexdigest()[:32],
        "digest": sha256(f"{text}/{saved}".encode()).hexdigest(),
    }
    return Document(id=id, name=on_share(name or f"Docs/doc{id}.docx"), **{**defaults, **fields})


def scan(**fields):
    settings = {"match": {"method": "cosine"}}
    defaults = {"sources": [str(SHARE)], "started": 1.75e9, "version": "1.0", "settings": settings}
    return Scan(**{**defaults, "scale": "TF-IDF cosine", "duplicate": 0.95, "similar": 0.9, **fields})


def findings(*groups, others=(), score=0.97, **fields):
    """Each group is a list of documents, its keeper first."""
    documents = sorted([*(member for group in groups for member in group), *others], key=lambda member: member.name)
    position = {member.id: at for at, member in enumerate(documents)}
    found = Findings(fields.pop("scan", scan()), documents, [], **fields)
    for number, (keeper, *members) in enumerate(groups, 1):
        found.groups.append(Group(number, position[keeper.id], [position[member.id] for member in members], "newer"))
        for member in members:
            a, b = position[keeper.id], position[member.id]
            if member.content == keeper.content:
                pair = Pair(a, b, Relation.IDENTICAL, 1.0)
            else:
                pair = Pair(a, b, Relation.DUPLICATE, score, NUMBERS)
            found.pairs.append(pair)
            found.rows.append(ReviewRow(b, a, pair, Advice.CHECK, number))
    master = [Area([group[0].name]) for group in groups]
    found.ranks = keeper_ranks(documents, range(len(documents)), Preferences(master))
    found.last_group = len(groups)
    return found


def sheet_rows(path, name):
    headings, *rows = openpyxl.load_workbook(path)[name].values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def summary_lines(path):
    rows = openpyxl.load_workbook(path)["Summary"].values
    return [[cell for cell in row if cell not in (None, "")] for row in rows if any(row)]
