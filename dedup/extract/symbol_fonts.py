"""The characters that Symbol and Wingdings show. Files store them as letters, or as private codes from U+F020."""

from functools import lru_cache

_PRIVATE = 0xF000
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
_WINGDINGS = {
    0x20: " ✏✂",
    0x28: "☎✆✉✉",
    0x43: "👍👎☜☞☝☟",
    0x4A: "☺😐☹",
    0x6C: "●○■□□☐☐◆◆◆❖◆☒",
    0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
    0x9E: "·•▪○○○◉◎○▪☐",
    0xAB: "★",
    0xD8: "➢",
    0xDF: "←→↑↓↖↗↙↘←→↑↓",
    0xEF: "⇦⇨⇧⇩⬄⇳",
    0xFB: "✗✓☒☑",
}
_WINGDINGS_2 = {0x2A: "☐", 0x4F: "✗✓☒☑☒☒", 0x97: "•●○○○○◉◉", 0xA2: "■☐"}


def _table(runs: dict[int, str]) -> dict[int, str]:
    """Map both spellings of each code. A character that is not listed keeps its private code, and so stays distinct."""
    shown = {code: chr(_PRIVATE + code) for code in range(0x21, 0x100)} | {0x20: " "}
    shown |= {start + at: character for start, run in runs.items() for at, character in enumerate(run)}
    return shown | {_PRIVATE + code: character for code, character in shown.items()}


_TABLES = {
    "symbol": _table(_SYMBOL),
    "wingdings": _table(_WINGDINGS),
    "wingdings2": _table(_WINGDINGS_2),
    "wingdings3": _table({}),
    "webdings": _table({0x61: "✓", 0x63: "☐", 0x72: "✗"}),
}


def is_symbol_font(font: str) -> bool:
    return _key(font) in _TABLES


def shown_in(font: str, text: str) -> str:
    """Return what the text looks like in this font. Any font other than a symbol font leaves it as it is."""
    return text.translate(_TABLES.get(_key(font), {}))


@lru_cache(maxsize=1_000)
def _key(font: str) -> str:
    """Reduce a font's name, which a PDF spells like ABCDEF+Wingdings-Regular or SymbolMT."""
    return font.rpartition("+")[2].lower().replace(" ", "").strip("'\"").removesuffix("-regular").removesuffix("mt")
