"""DokuWiki's markup as text."""

import re

from dedup.extract.extras import Extras
from dedup.extract.looks import indentation, shifted
from dedup.extract.placeholders import placeholder
from dedup.sources.containers.wikis.export import PageContent
from dedup.sources.containers.wikis.html_page import HtmlPage
from dedup.sources.containers.wikis.line_markup import ListNumbers, Verbatim, table_row, unwrap_lines
from dedup.text.marks import raised, struck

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
_STYLE = re.compile(r"\*\*|//|__|''|</?(?:sub|sup|del)>|</(?:wrap|WRAP|note|box|color|fs|fc|hidden|div|span)>")
_PLUGIN = re.compile(r"<(?:wrap|WRAP|note|box|color|fs|fc|hidden|div|span)\b[^<>\n]*+>")
_MARKED = re.compile(r"<(del|sup|sub)>((?:(?!<\1>).)*?)</\1>", re.DOTALL)
_HARMLESS_MACROS = ("~~NOTOC~~", "~~NOCACHE~~")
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
    verbatim, extras, numbers = Verbatim(source), Extras(), ListNumbers()
    text = _LITERAL.sub(lambda found: _literal(found, verbatim, extras), verbatim.source)
    text = _LINK.sub(
        lambda found: verbatim.inline(_link(found[1], found[2], extras)),
        _MEDIA.sub(lambda found: _media(found, extras), text),
    )
    text = _ADDRESS.sub(lambda found: verbatim.inline(found[0]), text)
    text = _PLUGIN.sub(lambda found: placeholder("other", found[0]), _with_marks(text, verbatim))
    text = _STYLE.sub("", text)
    notes = _FOOTNOTE.findall(text)
    title, lines = "", []
    for line in _FOOTNOTE.sub("", text).split("\n"):
        bare, marker = line.strip(), _LIST_OR_QUOTE.match(line)
        item = marker[0].expandtabs(2) if marker and not line.startswith(">") else ""
        number = numbers.next(len(item) // 2, item.endswith("-"))
        if bare.startswith("==") and bare.endswith("=="):
            title = title or bare.strip("= ")
            line = f"\n{bare.strip('= ')}\n"
        elif line.startswith(("|", "^")):
            line = table_row([cell.replace(":::", "") for cell in re.split("[|^]", bare.rstrip("|^"))[1:]])
        elif marker:
            line = f"\n{number}{line[marker.end() :].lstrip()}\n"
        elif bare.startswith("----") and not bare.strip("-"):
            line = ""
        lines.append(_BREAK.sub("\n\n", line))
    text = verbatim.restore("\n\n".join([unwrap_lines("\n".join(lines)), *notes]))
    return PageContent(text, verbatim.restore(title), extras=extras)


def _with_marks(text: str, verbatim: Verbatim) -> str:
    """Spell what is struck out, raised or lowered, and set it aside so that no later rule takes it for markup."""

    def spell(found: re.Match[str]) -> str:
        inner = verbatim.restore(_STYLE.sub("", _with_marks(found[2], verbatim)))
        if found[1] == "del":
            return verbatim.inline(struck(inner))
        return verbatim.inline((raised(inner) if found[1] == "sup" else inner) + shifted(found[1], inner))

    return _MARKED.sub(spell, text)


def _media(found: re.Match[str], extras: Extras) -> str:
    """Replace a picture, whose size and alignment do not count, or a plugin's macro."""
    if found[0] in _HARMLESS_MACROS:
        return ""
    address, _, caption = found[0][2:-2].partition("|")
    if found[0].startswith("~") or ">" in address:
        return placeholder("other", found[0])
    extras.refer_to([address.strip() if "://" in address else "{{" + address])
    return placeholder("pictures", address.partition("?")[0].strip(" :"), caption)


def _literal(found: re.Match[str], verbatim: Verbatim, extras: Extras) -> str:
    if found["embedded"]:
        return verbatim.block(HtmlPage(found["html"], extras).text("body"))
    if found["tag"] or found["indented"]:
        text = found["block"] or found["indented"] or ""
        return verbatim.block(text + indentation(text))
    return verbatim.inline(found["nowiki"] or found["percent"] or "")


def _link(target: str, label: str | None, extras: Extras) -> str:
    text = _label(target, label)
    extras.add_link(target, text)
    return text


def _label(target: str, label: str | None) -> str:
    """Return a link's visible text: its label, or else its address or the name of its page."""
    if label is not None:
        return label.strip()
    if "://" in target or "@" in target:
        return target.strip()
    return re.split(r"[:>#]", target.strip(": "))[-1]
