"""DokuWiki's markup as text."""

import re

from dedup.sources.containers.wikis.export import PageContent
from dedup.sources.containers.wikis.html_page import HtmlPage
from dedup.sources.containers.wikis.line_markup import Verbatim, unwrap_lines

_TOP_HEADING = re.compile(rb"(?:\A\xef\xbb\xbf|^) ?(={2,6}) ?[^=\s][^\n]{0,200}?(?<!=)\1[ \t\r]*$", re.MULTILINE)
_OWN_MARKUP = re.compile(rb"\[\[[^\]\n]{1,300}\]\]|^ {2,8}[*-] |^\^ |\*\*\w|\{\{[ :]?\w+:|<code\b|~~NO", re.MULTILINE)
_SNIFFED_BYTES = 4096

_LITERAL = re.compile(
    r"<(?P<tag>code|file)(?: [^>\n]{0,200})?>(?P<block>.*?)(?:</(?P=tag)>|\Z)"
    r"|<nowiki>(?P<nowiki>.*?)(?:</nowiki>|\Z)"
    r"|<(?P<embedded>html|HTML)>(?P<html>.*?)(?:</(?P=embedded)>|\Z)"
    r"|%%(?P<percent>[^\n]{0,2000}?)%%"
    r"|^(?: {2}|\t)[ \t]*+(?![*\-\n]|<code|<file)(?P<indented>[^\n]+)",
    re.DOTALL | re.MULTILINE,
)
_MEDIA = re.compile(r"\{\{[^{}\n]*+\}\}|~~[A-Z][^~\n]*+~~")
_LINK = re.compile(r"\[\[([^\[\]|\n]*+)(?:\|([^\[\n]*?))?\]\]")
_ADDRESS = re.compile(r"\b[a-z]{2,10}://[^\s|^<>*\x00]++")
_FOOTNOTE = re.compile(r" ?\(\(((?:[^()\n]|\([^()\n]*+\))++)\)\)")
_STYLE = re.compile(r"\*\*|//|__|''|</?(?:sub|sup|del|wrap|WRAP|note|box|color|fs|fc|hidden|div|span)\b[^<>\n]*+>")
_BREAK = re.compile(r"\\\\(?=\s|$)")
_LIST_OR_QUOTE = re.compile(r"[ \t]++[*-]|>+")


def is_page(data: bytes) -> bool:
    """Tell whether this looks like a DokuWiki page: it opens with a top heading, or has a heading and other markup."""
    start = data[:_SNIFFED_BYTES]
    if b"==" not in start or b"\0" in start or start.lstrip().startswith((b"<", b"%PDF", b"{\\rtf", b"# ")):
        return False
    heading = _TOP_HEADING.search(start)
    if not heading or b"'''" in start:  # MediaWiki's bold
        return False
    opens = len(heading[1]) >= 5 and not start[: heading.start()].strip()  # further down, any text may have one
    return opens or (len(heading[1]) >= 4 and _OWN_MARKUP.search(start) is not None)


def read_page(source: str) -> PageContent:
    verbatim = Verbatim(source)
    text = _LITERAL.sub(lambda found: _literal(found, verbatim), verbatim.source)
    text = _LINK.sub(lambda found: verbatim.inline(_label(found[1], found[2])), _MEDIA.sub("", text))
    text = _STYLE.sub("", _ADDRESS.sub(lambda found: verbatim.inline(found[0]), text))
    notes = _FOOTNOTE.findall(text)
    title, lines = "", []
    for line in _FOOTNOTE.sub("", text).split("\n"):
        bare = line.strip()
        if bare.startswith("==") and bare.endswith("=="):
            title = title or bare.strip("= ")
            line = f"\n{bare.strip('= ')}\n"
        elif line.startswith(("|", "^")):
            line = "\n" + re.sub(r"[|^]|:::", "\n\n", line) + "\n"
        elif marker := _LIST_OR_QUOTE.match(line):
            line = f"\n{line[marker.end() :]}\n"
        elif bare.startswith("----") and not bare.strip("-"):
            line = ""
        lines.append(_BREAK.sub("\n\n", line))
    return PageContent(verbatim.restore("\n\n".join([unwrap_lines("\n".join(lines)), *notes])), verbatim.restore(title))


def _literal(found: re.Match[str], verbatim: Verbatim) -> str:
    if found["embedded"]:
        return verbatim.block(HtmlPage(found["html"]).text("body"))
    if found["tag"] or found["indented"]:
        return verbatim.block(found["block"] or found["indented"] or "")
    return verbatim.inline(found["nowiki"] or found["percent"] or "")


def _label(target: str, label: str | None) -> str:
    """Return a link's visible text: its label, or else its address or the name of its page."""
    if label is not None:
        return label.strip()
    if "://" in target or "@" in target:
        return target.strip()
    return re.split(r"[:>#]", target.strip(": "))[-1]
