"""MediaWiki's markup as text. Templates cannot be expanded, so the values that a page gives them stand in."""

import re
from itertools import groupby
from typing import Any, NamedTuple

from dedup.extract.extras import Extras
from dedup.extract.looks import cell_look, indentation, shifted
from dedup.extract.placeholders import placeholder
from dedup.sources.containers.wikis.export import PageContent
from dedup.sources.containers.wikis.line_markup import ListNumbers, table_row, unwrap_lines
from dedup.text.marks import raised, struck

Code = Any  # mwparserfromhell's trees and nodes

# The keyword is translated in each wiki, so any single word before the link counts.
_REDIRECT = re.compile(r"\s*#(?:redirect\s*:?\s*\[\[|\w+ ?\[\[[^\]\n]+\]\]\s*\Z)", re.IGNORECASE)
_REDIRECT_TARGET = re.compile(r"\[\[:?([^\]|\n]+)")
_STYLE = re.compile(
    r"'''''|'''(?!')|''(?!')|__[A-Z_]{3,30}__|</?(?:p|div|span|font|center|big|small|[biu])\b[^<>\n]*+>"
)
_FILE = re.compile(r"[^:|]+:.*\.(?:png|jpe?g|gif|svg|tiff?|webp|bmp|og[gav]|webm|mp[34])", re.IGNORECASE)
_FILE_OPTION = re.compile(
    r"\d*x?\d+ ?px|\w+=.*|thumb|thumbnail|frame|framed|frameless|border|left|right|center|centre|none|upright"
    r"|mini|miniatur|miniatura|vignette|links|rechts|gauche|droite|destra|sinistra|hochkant"
)
_CATEGORY = re.compile(r"(?i:categor(?:y|ie|ia|ía)|catégorie|kategor(?:ie|ia|i)|luokka|категория|分类|カテゴリ) ?:")
# Most prefixes of three letters are a wiki's own namespaces, such as faq, so those of languages are listed.
_LANGUAGE = re.compile(
    r"(?:[a-z]{2}(?:-[a-z]+)*|(?:bat|cbk|fiu|map|nds|roa)-[a-z]+|simple|als|ang|arz|ast|azb|bar|bpy|ceb|ckb|diq|fur|gan"
    r"|hif|hsb|ilo|jbo|ksh|lad|lij|lmo|mzn|nah|nap|nds|nrm|pam|pms|pnb|sah|scn|sco|szl|vec|vls|war|wuu|yue"
    r"|csb|frp|mwl|nov|rue|tpi|zea|arc|bcl|bjn|crh|dsb|ext|frr|hak|haw|kab|krc|mhr|new|pcd|stq|tet|udm|xmf):"
)
_UNSEEN_TAGS = {"includeonly", "templatedata", "templatestyles", "style"}
_DRAWN_TAGS = {"timeline", "imagemap", "inputbox", "score", "graph", "mapframe"}
_STRUCK_TAGS = {"s", "del", "strike"}
_PLAIN_TAGS = {"references", "br", "hr", "li", "dd", "dt", "nowiki", "ref", "td", "th", "tr"}
_LIST_OR_LITERAL = re.compile(
    r"<(pre|nowiki|source|syntaxhighlight|math)\b[^<>]*(?<!/)>.*?</\1>|(?P<list>(?:^[#*:;][^\n]*+\n?)+)",
    re.DOTALL | re.MULTILINE,
)
_PARAGRAPH_TAGS = re.compile(
    "h[1-6r]|t[drh]|d[dt]|li|p|br|div|pre|table|caption|blockquote|poem|source|syntaxhighlight"
)
_LITERAL_TAGS = {"nowiki", "pre", "source", "syntaxhighlight", "math"}
_CAPTION_MARK = re.compile(r"\A\s*\+")
_ELISION = re.compile(r"(?<=\w)'''(?=\w)")
# What opens a construct, what closes it, and all that belongs to its marks.
_CONSTRUCTS = (
    (r"\{[{|]", r"[}|]\}", r"\{[{|]|[}|]\}"),
    (r"\[", r"\]", r"[\[\]]"),
    (r"<(?!br\b)[A-Za-z!]", r"</|[/-]>", r"</?[A-Za-z!][^<>\n]*+>|<"),
)
_OPEN_MARKS = 100


class _Aside(NamedTuple):
    """What does not go where it stands in the source."""

    notes: list[str]  # these follow the text
    extras: Extras


def read_page(source: str) -> PageContent:
    import mwparserfromhell

    if _REDIRECT.match(source):
        extras = Extras()
        extras.refer_to(_REDIRECT_TARGET.findall(source)[:1])
        return PageContent("", extras=extras)
    source = _LIST_OR_LITERAL.sub(_numbered, _without_open_marks(source))
    source = "\n".join(map(_prepare_line, source.split("\n")))
    aside = _Aside([], Extras())
    # Bold and italics are left to a pattern: real pages leave them open, which makes the parser give up on a passage.
    text = _text(mwparserfromhell.parse(source, skip_style_tags=True), aside)
    return PageContent(unwrap_lines("\n\n".join([text, *aside.notes])), extras=aside.extras)


def _numbered(found: re.Match[str]) -> str:
    if not found["list"]:
        return found[0]
    numbers, lines = ListNumbers(), []
    for line in found[0].split("\n"):
        item = line.lstrip("#*:;")
        marks = line[: len(line) - len(item)]
        number = numbers.next(len(marks), marks.endswith("#"))
        lines.append(line if item.lstrip().startswith("{|") else marks + number + item)  # a table must lead its line
    return "\n".join(lines)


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


def _text(code: Code, aside: _Aside) -> str:
    return "".join(_node_text(node, aside) for node in code.nodes) if code else ""


def _node_text(node: Code, aside: _Aside) -> str:
    match type(node).__name__:
        case "Text":
            return _STYLE.sub("", node.value)
        case "Wikilink":
            return _link(node, aside)
        case "Template":
            return _template(node, aside)
        case "Argument":
            return placeholder("other", node)
        case "Tag":
            return _tag(node, aside)
        case "Heading":
            return f"\n\n{_text(node.title, aside)}\n\n"
        case "ExternalLink":
            label = _text(node.title, aside) if node.brackets else str(node.url)
            aside.extras.add_link(str(node.url), label)
            return label
        case "HTMLEntity":
            return str(node.normalize()).encode(errors="ignore").decode()  # &#xD800; is no character
    return ""


def _link(node: Code, aside: _Aside) -> str:
    target = str(node.title).strip()
    if _FILE.fullmatch(target):
        aside.extras.refer_to([target])
        caption = _text(node.text, aside).rpartition("|")[2].strip()
        if not _FILE_OPTION.fullmatch(caption):
            aside.notes.append(caption)
        return placeholder("pictures", _page_name(target.partition(":")[2]))
    if _CATEGORY.match(target) or (_LANGUAGE.match(target) and not node.text):
        aside.extras.add("links", [_page_name(target)])
        return ""
    label = _text(node.text or node.title, aside).lstrip(":")
    aside.extras.add_link(_page_name(target.lstrip(":")), _page_name(label))
    return label


def _page_name(title: str) -> str:
    """Return the one spelling of a title. MediaWiki ignores the case of its first letter."""
    name = " ".join(title.replace("_", " ").split())
    return name[:1].upper() + name[1:]


def _template(node: Code, aside: _Aside) -> str:
    """Return the unnamed values, usually shown in place. Named ones fill a box or citation, and go to the notes."""
    name = str(node.name).strip()
    aside.extras.refer_to([name.lstrip(":") if ":" in name else f"Template:{name}"])
    in_place: list[str] = []
    filled = []
    for parameter in node.params:
        value = _text(parameter.value, aside).strip()
        (aside.notes if parameter.showkey else in_place).append(value)
        if value:
            filled.append(str(parameter.name).strip())
    return placeholder("other", _page_name(str(node.name)), *filled) + " ".join(in_place)


def _tag(node: Code, aside: _Aside) -> str:
    name = str(node.tag).strip().lower()
    if name in _UNSEEN_TAGS:
        return ""
    if name in _DRAWN_TAGS or (node.self_closing and name not in _PLAIN_TAGS):
        return placeholder("other", node)
    if name in ("table", "tr") and node.contents:
        return _rows(node.contents, aside) + cell_look(_attributes(node), has_text=True)
    text = str(node.contents or "").replace("\n", "\n\n") if name in _LITERAL_TAGS else _text(node.contents, aside)
    if name == "ref":
        aside.notes.append(text)
        return ""
    if name == "gallery":
        pictures = [line.partition("|") for line in text.splitlines() if line.strip()]
        aside.notes.extend(caption for _, _, caption in pictures)
        return "".join(placeholder("pictures", _page_name(file)) for file, _, _ in pictures)
    if name in ("sup", "sub"):
        return (raised(text) if name == "sup" else text) + shifted(name, text)
    if name in _STRUCK_TAGS or (node.has("style") and "line-through" in node.get("style")):
        text = struck(text)
    if name in ("td", "th"):
        text += cell_look(_attributes(node), bool(text.strip()))
    elif name in ("pre", "source", "syntaxhighlight"):
        text += indentation(text)
    return f"\n\n{text}\n\n" if _PARAGRAPH_TAGS.fullmatch(name) else text


def _attributes(node: Code) -> dict[str, str]:
    return {str(it.name).strip().lower(): str(it.value or "").strip() for it in node.attributes}


def _rows(code: Code, aside: _Aside) -> str:
    """Return the text of a table or row. A table's first row needs no mark, so its cells can be the table's own."""
    pieces = []
    for are_cells, nodes in groupby((node for node in code.nodes if str(node).strip()), _is_cell):
        texts = [_node_text(node, aside) for node in nodes]
        pieces.append(table_row(texts) if are_cells else "\n\n".join(_CAPTION_MARK.sub("", text) for text in texts))
    return "\n\n{}\n\n".format("\n\n".join(pieces))


def _is_cell(node: Code) -> bool:
    """The parser takes a caption for a cell too."""
    return type(node).__name__ == "Tag" and str(node.tag).lower() in ("td", "th") and not str(node).startswith("|+")
