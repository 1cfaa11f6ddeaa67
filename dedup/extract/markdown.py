"""Markdown, as it reads once rendered."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from dedup.extract.content import Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.paragraphs import one_line
from dedup.extract.placeholders import placeholder
from dedup.settings import ReadSettings
from dedup.text.decoding import decode
from dedup.text.marks import box, raised

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_PROPERTY = re.compile(r"^(\w+) ?[:=](.*)$", re.MULTILINE)
_MERE_PROPERTY = re.compile(r"(?i:title|author|date|lastmod|updated|layout|weight|slug|permalink) ?[:=]")
_TASK_BOX = re.compile(r"^([ \t>]*(?:[-*+]|\d+[.)]) +)\[([ xX])\] ", re.MULTILINE)
_STRUCK_TAG = re.compile("</?s>")
_FOOTNOTE_MARK = re.compile(r"\[\^([\w-]{1,40})\]")
_FOOTNOTE = re.compile(rf"^{_FOOTNOTE_MARK.pattern}:", re.MULTILINE)
_WIKI_LINK = re.compile(r"\[\[([^\[\]\n]+)]]")
_FILE_LINK = re.compile(r"(?:]\(|]: *|<)(file:[^\s<>)]+)", re.IGNORECASE)  # the renderer leaves these as text
# Marks that are rare in plain text. Lists and underlined headings are common there, so they prove nothing.
# Looking for a mark's characters first spares most texts the slow patterns.
_MARKS = [
    (characters, re.compile(mark, re.MULTILINE))
    for characters, mark in (
        ("#", r"(?:\A|\n\n)#{1,6} \S.*\n(?!#)"),
        ("]", r"(?<![\w\]])\[[^\[\]\n]+\]\([^()\s/.#]*[/.#][^()\s]*(?: \"[^\"\n]*\")?\)"),
        ("`~", r"^(?:```|~~~)\w*$"),
        ("*", r"(?<![\w*])\*\*[^\s*][^*\n]*\*\*(?![\w*])"),
        ("|", r"^\|? ?:?-{3,}:? ?\| ?:?-{3,}"),
        ("`", r"(?<![\w`])`[^`'\n]+`(?![\w`])"),
    )
]


def read(data: bytes, settings: ReadSettings) -> Content:
    return markdown_content(decode(data))


def markdown_content(source: str) -> Content:
    front = _FRONT_MATTER.match(_unix_lines(source))
    values = {key.lower(): value.strip(" \t\"'") for key, value in _PROPERTY.findall(front[2] if front else "")}
    dated = document_date(values.get("lastmod") or values.get("updated") or values.get("date"))
    extras = Extras().add("other", _own_settings(front[2]) if front else ())
    title, author = one_line(values.get("title")), one_line(values.get("author"))
    return Content("md", markdown_text(source, extras), title, author, dated, extras)


def _own_settings(front_matter: str) -> list[str]:
    """Return the lines that are not known to be mere properties. A site may show any, such as `status: obsolete`."""
    return [" ".join(line.split()) for line in front_matter.splitlines() if not _MERE_PROPERTY.match(line)]


def markdown_text(source: str, extras: Extras) -> str:
    from dedup.extract.html import fragment_text
    from dedup.extract.html.tags import escape_unknown_tags

    source = _FRONT_MATTER.sub("", _unix_lines(source)).replace("\0", "")  # which would be rendered as U+FFFD
    # Some programs put a wiki link's label first, and others last.
    extras.refer_to(f"[[{name}]]" for link in _WIKI_LINK.findall(source) for name in link.split("|"))
    extras.refer_to(_FILE_LINK.findall(source) if "file:" in source else ())
    defined = set(_FOOTNOTE.findall(source))
    used = dict.fromkeys(name for name in _FOOTNOTE_MARK.findall(_FOOTNOTE.sub("", source)) if name in defined)
    marks = {name: raised(str(number)) for number, name in enumerate(used, 1)}
    source = _FOOTNOTE.sub(lambda note: f"\n{marks.get(note[1], '')} ", _TASK_BOX.sub(_as_box, source))
    source = _FOOTNOTE_MARK.sub(lambda mark: marks.get(mark[1], mark[0]), source)
    # Not every renderer strikes out what stands between tildes, so the words stay plain and the stretch is an extra.
    page = _STRUCK_TAG.sub(lambda tag: placeholder("other", tag[0]), _renderer().render(source))
    return fragment_text(escape_unknown_tags(page), extras)


def is_markdown(text: str) -> bool:
    """Tell whether a text looks like Markdown: it has marks of two kinds, several headings, or a link."""
    sample = _unix_lines(text[:100_000])
    headings, links, *others = (
        len(mark.findall(sample)) if any(sign in sample for sign in characters) else 0 for characters, mark in _MARKS
    )
    kinds = sum(map(bool, (headings, links, *others, _FRONT_MATTER.match(sample))))
    return kinds >= 2 or headings >= 2 or links >= 1


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@cache
def _renderer() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def _as_box(task: re.Match[str]) -> str:
    """Render a task's box as a mark, since two checklists that differ in their ticks are not the same text."""
    return f"{task[1]}{box(task[2] != ' ')} "
