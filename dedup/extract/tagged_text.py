"""InDesign tagged text."""

import re

from dedup.extract.content import Content
from dedup.extract.extras import Extras
from dedup.extract.paragraphs import join_surrogates, tidy
from dedup.extract.symbol_fonts import shown_in
from dedup.settings import ReadSettings
from dedup.text.decoding import decode
from dedup.text.marks import raised, struck, with_empty_cells

# The first tag names the encoding. UNICODE files are UTF-16, and so do not match as bytes.
_ENCODINGS = {
    b"<ANSI-WIN>": "cp1252",
    b"<ANSI-MAC>": "mac-roman",
    b"<ASCII-MAC>": "mac-roman",
    b"<SJIS-": "cp932",
    b"<GB18030-": "gb18030",
    b"<BIG5-": "cp950",
    b"<KSC5601-": "cp949",
}
_TOKEN = re.compile(r"\\([\\<>])|<0x([0-9A-Fa-f]{4,5})>|([<>])|([^\\<>]+|\\)")
_INNER_TAG = re.compile(r"<(\w+):((?:\\.|[^<>\\])*)>")
# Each tag has a long and a short name.
_LONG_NAMES = {
    "clstart": "cellstart", "clend": "cellend", "tstart": "tablestart", "tend": "tableend", "rend": "rowend",
    "fnstart": "footnotestart", "fnend": "footnoteend", "cstrike": "cstrikethru", "cp": "cposition", "cf": "cfont",
    "cstyle": "charstyle", "pstyle": "parastyle", "dcs": "definecharstyle", "dps": "defineparastyle",
}  # fmt: skip
# The encoding, definitions, and the formatting of characters, paragraphs and tables.
_HARMLESS = re.compile(
    r"\w+-(?:win|mac)|version|vsn|fset|featureset|define\w+|[cpt]\w+|r(?:ow)?start|hyperlink\w*|hpl\w*"
)


def read(data: bytes, settings: ReadSettings) -> Content:
    story, depth, tag = _TaggedStory(), 0, ""
    for token in _TOKEN.finditer(_source(data)):
        escaped, code, bracket, text = token.groups()
        if depth or bracket == "<":
            depth += {"<": 1, ">": -1}.get(bracket, 0)  # definitions of styles nest
            tag += token[0]
            if not depth:
                name, _, value = tag[1:-1].partition(":")
                story.follow(_long_name(name), value)
                tag = ""
        else:
            story.write(_character(int(code, 16)) if code else escaped or bracket or text)
    text = tidy(join_surrogates("".join([*story.body, "\n", *story.notes])))
    story.extras.add_links(story.links, text)
    return Content("tagged-text", text, extras=story.extras)


class _TaggedStory:
    def __init__(self) -> None:
        self.body: list[str] = []
        self.notes: list[str] = []
        self.links: list[str] = []
        self.extras = Extras()
        self._target = self.body
        self._styles: dict[tuple[str, str], dict[str, str]] = {}  # by kind and name
        self._set: dict[str, str] = {}  # the tags in force
        self._cell_start = 0
        self._cells: list[tuple[int, str]] = []  # of this row: where each ends, and its text

    def write(self, text: str) -> None:
        text = shown_in(self._format("cfont"), text)
        if "superscript" in self._format("cposition").lower():
            text = raised(text)
        self._target.append(struck(text.replace("\r", "\n")) if self._format("cstrikethru") == "1" else text)

    def follow(self, name: str, value: str) -> None:
        if name in ("footnotestart", "footnoteend"):
            self._target = self.notes if name == "footnotestart" else self.body
            self.notes.append("\n")
        elif name in ("definecharstyle", "defineparastyle"):
            own = {_long_name(inner): it for inner, it in _INNER_TAG.findall(value)}
            self._styles[name.removeprefix("define"), value.partition("=")[0]] = own
        elif name in ("tablestart", "cellstart", "cellend", "rowend"):
            self._follow_table(name)
        elif name.startswith(("hyperlink", "hpl")):
            inner = _INNER_TAG.findall(value)
            self.links += [re.sub(r"\\(.)", r"\1", it) for key, it in inner if key.lower().endswith("url")]
        elif _HARMLESS.fullmatch(name):
            self._set[name] = value
        else:
            self.extras.add("other", [f"{name}:{value}"])

    def _format(self, name: str) -> str:
        styles = (self._styles.get((kind, self._set.get(kind, "")), {}) for kind in ("charstyle", "parastyle"))
        return self._set.get(name) or next(filter(None, (style.get(name) for style in styles)), "")

    def _follow_table(self, name: str) -> None:
        if name == "cellend":
            self._cells.append((len(self.body), "".join(self.body[self._cell_start :]).strip()))
        elif name == "rowend":
            marked = with_empty_cells([text for _, text in self._cells])
            for (end, text), mark in zip(self._cells, marked, strict=False):
                self.body[end] = "\n" if text else f"{mark}\n"
            self._cells = []
        self.body.append("\n")
        self._cell_start = len(self.body)


def _long_name(name: str) -> str:
    return _LONG_NAMES.get(name.lower(), name.lower())


def _source(data: bytes) -> str:
    encoding = next((encoding for tag, encoding in _ENCODINGS.items() if data.startswith(tag)), None)
    try:
        return data.decode() if encoding else decode(data)  # editors save it again as UTF-8 and leave the tag
    except UnicodeDecodeError:
        return data.decode(encoding or "cp1252", "replace")


def _character(code: int) -> str:
    """Return the character for a code. A forced line break and a right-indent tab become spaces."""
    return " " if code in (0x0A, 0x08) else chr(code)
