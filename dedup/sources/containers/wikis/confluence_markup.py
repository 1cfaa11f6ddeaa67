"""Confluence's page bodies as text: the storage format, and the wiki markup that came before version 4."""

import html
import re

from dedup.sources.containers.wikis.export import PageContent
from dedup.sources.containers.wikis.html_page import HtmlPage
from dedup.sources.containers.wikis.line_markup import Verbatim

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\] ?>|\Z)", re.DOTALL)
_OWN_TAG = re.compile(r"<(/?)(?:ac|ri|at):([\w-]++)([^<>]*+)>")
_TIME = re.compile(r'<time datetime="([^"<>]*+)" ?/>')
_TARGET = re.compile(r'ri:(?:content-title|filename)="([^"]*)"')
_ADF_BLOCKS = ("adf-extension", "adf-node", "adf-content", "adf-fallback")  # Atlassian Document Format
_BLOCKS = {"rich-text-body", "layout-cell", "task", "caption", *_ADF_BLOCKS}
_SHOWN_PARAMETER = re.compile(r'ac:name="(?:title|key)"')
_HIDDEN = (
    "[ac=parameter], [ac=default-parameter], [ac=placeholder], [ac=task-id], [ac=task-uuid], [ac=task-status], "
    "[ac=adf-attribute], [ac=adf-parameter], [ac=adf-node]:has(+ [ac=adf-fallback]), [ac=declarations], "
    "[ri]:not([ac=link] > [ri]:only-child)"
)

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
_EMOTICON = re.compile(r"(?<!\w)\((?:[/x!?+*iyn-]|on|off|\*[rgby])\)")


def read_storage(source: str) -> PageContent:
    """Read the storage format by way of HTML, since it is XHTML with tags of its own and undeclared entities."""
    markup = _CDATA.sub(lambda found: html.escape(found[1]), source)
    markup = _OWN_TAG.sub(_html_tag, _TIME.sub(r"\1", markup))
    return PageContent(HtmlPage(f"<body>{markup}").text("body", _HIDDEN))


def _html_tag(found: re.Match[str]) -> str:
    closes, name, attributes = found.groups()
    tag = "pre" if name == "plain-text-body" else "div" if name in _BLOCKS else "span"
    if closes:
        return f"</{tag}>"
    opening = f'<{tag} ac="{name}">'
    if name == "parameter" and _SHOWN_PARAMETER.search(attributes):
        opening = f"<{tag}>"
    elif target := _TARGET.search(attributes):  # shown only by a link that has no words of its own
        opening = f"<{tag} ri>{target[1]}"
    return f"{opening}</{tag}>" if attributes.endswith("/") else opening


def read_wiki_markup(source: str) -> PageContent:
    verbatim = Verbatim(source)
    text = _LITERAL.sub(lambda found: _literal(found, verbatim), verbatim.source)
    text = _IMAGE.sub("", _MACRO.sub(_macro, text))
    text = _LINK.sub(lambda found: found[1].partition("|")[0].lstrip("^#~").removeprefix("mailto:"), text)
    text = _EMOTICON.sub("", _LINE_START.sub("", text))
    for _ in range(2):  # styles nest, as in *_this_*
        text = _STYLE.sub(r"\2", text)
    lines = (line.replace("|", "\n") if line.lstrip().startswith("|") else line for line in text.split("\n"))
    return PageContent(verbatim.restore(html.unescape("\n".join(lines))))


def _literal(found: re.Match[str], verbatim: Verbatim) -> str:
    if found["macro"] == "html":
        return verbatim.block(HtmlPage(found["block"]).text("body"))
    if found["macro"]:
        return verbatim.block(found["block"])
    return "\n" if found["break"] else verbatim.inline(found["fixed"] or found["escaped"])


def _macro(found: re.Match[str]) -> str:
    """Replace a macro's mark by its title, if it has one. The body lies between two such marks, and so stays."""
    if found[1] in _INLINE_MACROS:
        return ""
    title = re.search(r"(?:^|\|)title=([^|]*)", found[2] or "")
    return f"\n{title[1]}\n" if title else "\n"
