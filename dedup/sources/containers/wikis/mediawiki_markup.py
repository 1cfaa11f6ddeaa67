"""MediaWiki's markup as text. Templates cannot be expanded, so the values that a page gives them stand in."""

import re
from typing import Any

from dedup.sources.containers.wikis.export import PageContent
from dedup.sources.containers.wikis.line_markup import unwrap_lines

Code = Any  # mwparserfromhell's trees and nodes

# The keyword is translated in each wiki, so any single word before the link counts.
_REDIRECT = re.compile(r"\s*#(?:redirect\s*:?\s*\[\[|\w+ ?\[\[[^\]\n]+\]\]\s*\Z)", re.IGNORECASE)
_STYLE = re.compile(
    r"'''''|'''(?!')|''(?!')|__[A-Z_]{3,30}__|</?(?:p|div|span|font|center|big|small|[biu])\b[^<>\n]*+>"
)
_FILE = re.compile(r"[^:|]+:.*\.(?:png|jpe?g|gif|svg|tiff?|webp|bmp|og[gav]|webm|mp[34])", re.IGNORECASE)
_FILE_OPTION = re.compile(
    r"\d*x?\d+ ?px|\w+=.*|thumb|thumbnail|frame|framed|frameless|border|left|right|center|centre|none|upright"
    r"|mini|miniatur|miniatura|vignette|links|rechts|gauche|droite|destra|sinistra|hochkant"
)
_CATEGORY_OR_LANGUAGE = re.compile(
    r"(?i:categor(?:y|ie|ia|ía)|catégorie|kategor(?:ie|ia|i)|luokka|категория|分类|カテゴリ) ?:"
    r"|(?:[a-z]{2,3}(?:-[a-z]+)*|simple):"
)
_UNSEEN_TAGS = {"includeonly", "templatedata", "templatestyles", "timeline", "imagemap", "inputbox", "score", "style"}
_PARAGRAPH_TAGS = re.compile(
    "h[1-6r]|t[drh]|d[dt]|li|p|br|div|pre|table|caption|blockquote|poem|source|syntaxhighlight"
)
_LITERAL_TAGS = {"nowiki", "pre", "source", "syntaxhighlight", "math"}
_ELISION = re.compile(r"(?<=\w)'''(?=\w)")
# What opens a construct, what closes it, and all that belongs to its marks.
_CONSTRUCTS = (
    (r"\{[{|]", r"[}|]\}", r"\{[{|]|[}|]\}"),
    (r"\[", r"\]", r"[\[\]]"),
    (r"<(?!br\b)[A-Za-z!]", r"</|[/-]>", r"</?[A-Za-z!][^<>\n]*+>|<"),
)
_OPEN_MARKS = 100


def read_page(source: str) -> PageContent:
    import mwparserfromhell

    if _REDIRECT.match(source):
        return PageContent("")
    source = "\n".join(map(_prepare_line, _without_open_marks(source).split("\n")))
    notes: list[str] = []
    # Bold and italics are left to a pattern: real pages leave them open, which makes the parser give up on a passage.
    text = _text(mwparserfromhell.parse(source, skip_style_tags=True), notes)
    return PageContent(unwrap_lines("\n\n".join([text, *notes])))


def _without_open_marks(source: str) -> str:
    """Blank out marks if many are left open, as in a pasted log: the parser searches the rest of the page for each."""
    for opens, closes, marks in _CONSTRUCTS:
        if len(re.findall(opens, source)) > _OPEN_MARKS + len(re.findall(closes, source)):
            source = re.sub(marks, " ", source)
    return source


def _prepare_line(line: str) -> str:
    if line.count("'''") % 2 and line.replace("'''", "").count("''") % 2:  # an apostrophe, then italics
        line = _ELISION.sub("&#39;", line, count=1)
    return line + "\n" if line.startswith(("*", "#", ":", ";", " ")) else line  # the parser marks no item's end


def _text(code: Code, notes: list[str]) -> str:
    return "".join(_node_text(node, notes) for node in code.nodes) if code else ""


def _node_text(node: Code, notes: list[str]) -> str:
    match type(node).__name__:
        case "Text":
            return _STYLE.sub("", node.value)
        case "Wikilink":
            return _link(node, notes)
        case "Template":
            return _template(node, notes)
        case "Tag":
            return _tag(node, notes)
        case "Heading":
            return f"\n\n{_text(node.title, notes)}\n\n"
        case "ExternalLink":
            return _text(node.title, notes) if node.brackets else str(node.url)
        case "HTMLEntity":
            return str(node.normalize()).encode(errors="ignore").decode()  # &#xD800; is no character
    return ""


def _link(node: Code, notes: list[str]) -> str:
    target = str(node.title).strip()
    if _FILE.fullmatch(target):
        caption = _text(node.text, notes).rpartition("|")[2].strip()
        if not _FILE_OPTION.fullmatch(caption):
            notes.append(caption)
        return ""
    if (kind := _CATEGORY_OR_LANGUAGE.match(target)) and (not node.text or len(kind[0]) > 4):
        return ""
    return _text(node.text or node.title, notes).lstrip(":")


def _template(node: Code, notes: list[str]) -> str:
    """Return the unnamed values, usually shown in place. Named ones fill a box or citation, and go to `notes`."""
    in_place: list[str] = []
    for parameter in node.params:
        value = _text(parameter.value, notes).strip()
        (notes if parameter.showkey else in_place).append(value)
    return " ".join(in_place)


def _tag(node: Code, notes: list[str]) -> str:
    name = str(node.tag).strip().lower()
    if name in _UNSEEN_TAGS:
        return ""
    text = str(node.contents or "").replace("\n", "\n\n") if name in _LITERAL_TAGS else _text(node.contents, notes)
    if name == "ref":
        notes.append(text)
        return ""
    if name == "gallery":
        notes += [line.partition("|")[2] for line in text.splitlines()]
        return ""
    if name == "td" and str(node).startswith("|+"):  # a caption, which the parser takes for a cell
        text = text.removeprefix("+")
    return f"\n\n{text}\n\n" if _PARAGRAPH_TAGS.fullmatch(name) else text
