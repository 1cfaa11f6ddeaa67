"""Confluence's page bodies as text: the storage format, and the wiki markup that came before version 4."""

import html
import re
from collections.abc import Callable

from dedup.extract.emoticons import emoticon
from dedup.extract.extras import Extras
from dedup.extract.looks import indentation, shifted
from dedup.extract.placeholders import placeholder
from dedup.sources.containers.wikis.export import PageContent
from dedup.sources.containers.wikis.html_page import HtmlPage
from dedup.sources.containers.wikis.line_markup import ListNumbers, Verbatim, table_row
from dedup.text.marks import box, raised, struck

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\] ?>|\Z)", re.DOTALL)
_OWN_TAG = re.compile(r"<(/?)(?:ac|ri|at):([\w-]++)([^<>]*+)>")
_TIME = re.compile(r'<time datetime="([^"<>]*+)" ?/>')
_TARGET = re.compile(r'ri:(?:content-title|filename)="([^"]*)"')
_ADF_BLOCKS = ("adf-extension", "adf-node", "adf-content", "adf-fallback")  # Atlassian Document Format
_BLOCKS = {"rich-text-body", "layout-cell", "task", "caption", *_ADF_BLOCKS}
_SHOWN_PARAMETER = re.compile(r'ac:name="(?:title|key)"')
_HIDDEN = (
    "[ac=placeholder], [ac=task-id], [ac=task-uuid], [ac=adf-node]:has(+ [ac=adf-fallback]), [ac=declarations], "
    "[ri]:not([ac=link] > [ri]:only-child)"
)
_ATTRIBUTE = re.compile(r'(?:[\w-]+:)?([\w-]++)="([^"]*+)"')
_SETTING = re.compile(
    r"<ac:(parameter|default-parameter|adf-attribute|adf-parameter)\b([^<>]*+)(?<!/)>((?:(?!<ac:\1\b).)*?)</ac:\1>",
    re.DOTALL,
)
_TASK = re.compile(r"<ac:task-status>\s*(\w*)\s*</ac:task-status>\s*(<ac:task-body>\s*(?:<(?:p|span)\b[^<>]*>)*)?")
_PICTURE = re.compile(r"<ac:image\b[^<>]*+>\s*<ri:(?:attachment|url)\b([^<>]*+)>")
_ON_ANOTHER_PAGE = re.compile(r"<ri:attachment\b([^<>]*+)(?<!/)>\s*<ri:(?:page|blog-post)\b([^<>]*+)>")
# Ids, and what only lays the page out.
_HARMLESS_TAGS = {"layout", "layout-section", "layout-cell", "image", "inline-comment-marker", "task-list", "link"}
_HARMLESS_ATTRIBUTE = re.compile(r"(?:macro|local)-id|schema-version|version-at-save|layout")
_HARMLESS_MACROS = {"color", "anchor", "toc", *"*_+~"}

_LITERAL = re.compile(
    r"\{(?P<macro>code|noformat|html)(?::[^{}\n]*+)?\}(?P<block>.*?)(?:\{(?P=macro)\}|\Z)"
    r"|\{\{(?P<fixed>[^{}\n]++)\}\}"
    r"|(?P<break>\\\\)|\\(?P<escaped>[-\[\]{}*_+^~|!#?])",
    re.DOTALL,
)
_MACRO = re.compile(r"\{([A-Za-z][\w-]*+|[*_+^~-])(?::([^{}\n]*+))?\}")
_INLINE_MACROS = {"color", "anchor", "status", "jira", "excerpt", *"*_+^~-"}
_IMAGE = re.compile(r"![^\s!|][^!|\n]{0,300}?\.(?:png|jpe?g|gif|bmp|svg)(?:\|[^!\n]*+)?!", re.IGNORECASE)
_LINK = re.compile(r"\[([^\[\]\n]++)\]")
_LINE_START = re.compile(r"^[ \t]*+(?:h[1-6]\.|bq\.|[*#-]++(?=\s|$))", re.MULTILINE)
_STYLE = re.compile(r"(?<!\w)([*_+^~-]|\?\?)(?=[^\s-])([^\n]{1,500}?)(?<=\S)\1(?![^\W_])")
_EMOTICON = re.compile(r"(?<!\w)\(([/x!?+*iyn-]|on|off|\*[rgby])\)")
_EMOTICON_NAMES = {
    "/": "tick", "x": "cross", "!": "warning", "?": "question", "+": "plus", "-": "minus", "i": "information",
    "y": "thumbs-up", "n": "thumbs-down", "on": "light-on", "off": "light-off", "*": "yellow-star",
    "*y": "yellow-star", "*r": "red-star", "*g": "green-star", "*b": "blue-star",
}  # fmt: skip
_RAISED_NUMBER = re.compile(r"\^(-?\d+)\^")
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "-": struck,
    "^": lambda text: raised(text) + shifted("sup", text),
    "~": lambda text: text + shifted("sub", text),
}


def read_storage(source: str) -> PageContent:
    """Read the storage format by way of HTML, since it is XHTML with tags of its own and undeclared entities."""
    extras = Extras()
    markup = _TIME.sub(r"\1", _CDATA.sub(lambda found: html.escape(found[1]), source))
    markup = _TASK.sub(lambda found: f"{found[2] or ''}{box(found[1] == 'complete')} ", _SETTING.sub(_setting, markup))
    extras.refer_to(map(_attachment_link, _ON_ANOTHER_PAGE.finditer(markup)))
    markup = _PICTURE.sub(_picture, markup)
    markup = _OWN_TAG.sub(lambda found: _html_tag(found, extras), markup)
    return PageContent(HtmlPage(f"<body>{markup}", extras).text("body", _HIDDEN), extras=extras)


def _setting(found: re.Match[str]) -> str:
    """Replace a macro's parameter: by its value where the page shows that."""
    if _SHOWN_PARAMETER.search(found[2]):
        return found[3]
    return "" if "local-id" in found[2] else placeholder("other", found[2].strip(), found[3])


def _attachment_link(found: re.Match[str]) -> str:
    """Write a link to another page's attachment as wiki markup does."""
    named = dict(_ATTRIBUTE.findall(found[1] + found[2]))
    page = ":".join(filter(None, map(named.get, ("space-key", "content-title"))))
    return html.unescape(f"{page}^{named.get('filename', '')}")


def _picture(found: re.Match[str]) -> str:
    attributes = dict(_ATTRIBUTE.findall(found[1]))
    return f'<ac:image><img src="{attributes.get("filename") or attributes.get("value")}">' + (
        "" if found[1].endswith("/") else "<ri:attachment>"
    )


def _html_tag(found: re.Match[str], extras: Extras) -> str:
    closes, name, rest = found.groups()
    tag = "pre" if name == "plain-text-body" else "div" if name in _BLOCKS else "span"
    if closes:
        return f"</{tag}>"
    attributes = {key: value for key, value in _ATTRIBUTE.findall(rest) if not _HARMLESS_ATTRIBUTE.fullmatch(key)}
    opening = f'<{tag} ac="{name}">'
    if name == "emoticon":
        opening += emoticon(attributes.get("name", ""), attributes.get("emoji-fallback", ""))
    elif target := _TARGET.search(rest):  # shown only by a link that has no words of its own
        extras.add_link(html.unescape(":".join(filter(None, (attributes.get("space-key"), target[1])))))
        opening = f"<{tag} ri>{target[1]}"
    elif attributes and name not in _HARMLESS_TAGS and attributes.get("name") not in _HARMLESS_MACROS:
        opening = placeholder("other", *sorted(attributes.items())) + opening
    return f"{opening}</{tag}>" if rest.endswith("/") else opening


def read_wiki_markup(source: str) -> PageContent:
    verbatim, extras, numbers = Verbatim(source), Extras(), ListNumbers()
    text = _LITERAL.sub(lambda found: _literal(found, verbatim, extras), verbatim.source)
    text = _MACRO.sub(_macro, text)
    extras.refer_to(found[0].strip("!").partition("|")[0] for found in _IMAGE.finditer(text))
    text = _IMAGE.sub(lambda found: placeholder("pictures", found[0].strip("!").partition("|")[0]), text)
    text = _LINK.sub(lambda found: _link(found[1], extras), text)
    text = _EMOTICON.sub(lambda found: verbatim.inline(emoticon(_EMOTICON_NAMES[found[1]])), text)
    text = "\n".join(_line(line, numbers, verbatim) for line in text.split("\n"))
    return PageContent(verbatim.restore(html.unescape(text)), extras=extras)


def _line(line: str, numbers: ListNumbers, verbatim: Verbatim) -> str:
    start = _LINE_START.match(line)
    marks = start[0].strip() if start and not start[0].endswith(".") else ""
    number, line = numbers.next(len(marks), marks.endswith("#")), line[start.end() if start else 0 :].strip()
    if line.startswith("|"):
        return table_row([_styled(cell, verbatim) for cell in re.split(r"\|+", line.rstrip("|"))[1:]])
    return number + _styled(line, verbatim)


def _styled(text: str, verbatim: Verbatim) -> str:
    def spell(found: re.Match[str]) -> str:
        inner = _styled(found[2], verbatim)  # styles nest, as in *_this_*
        if found[1] not in _SPELLINGS:
            return inner
        return verbatim.inline(_SPELLINGS[found[1]](verbatim.restore(html.unescape(inner))))

    text = _RAISED_NUMBER.sub(lambda found: raised(found[1]), text)
    return _STYLE.sub(spell, text)


def _link(inside: str, extras: Extras) -> str:
    label, _, rest = inside.partition("|")
    label = label.lstrip("^#~").removeprefix("mailto:")
    extras.add_link(rest.partition("|")[0] or label, label)
    return label


def _literal(found: re.Match[str], verbatim: Verbatim, extras: Extras) -> str:
    if found["macro"] == "html":
        return verbatim.block(HtmlPage(found["block"], extras).text("body"))
    if found["macro"]:
        return verbatim.block(found["block"] + indentation(found["block"]))
    return "\n" if found["break"] else verbatim.inline(found["fixed"] or found["escaped"])


def _macro(found: re.Match[str]) -> str:
    """Replace a macro's mark by its title, if it has one. The body lies between two such marks, and so stays."""
    if found[1] == "^":
        return "^"
    held = "" if found[1] in _HARMLESS_MACROS else placeholder("other", found[1], found[2])
    title = re.search(r"(?:^|\|)title=([^|]*)", found[2] or "")
    if found[1] in _INLINE_MACROS:
        return held + (title[1] if title else "")
    return f"{held}\n{title[1]}\n" if title else f"{held}\n"
