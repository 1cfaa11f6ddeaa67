"""Normalisation of what does not change a text: letter case, white space, and look-alike characters."""

import re
import unicodedata

import xxhash

# Scripts written without spaces, as regular-expression ranges.
IDEOGRAPHS = "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED_LETTERS = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese, Khmer
UNSPACED = IDEOGRAPHS + UNSPACED_LETTERS

_PLAIN = dict.fromkeys("‘’‚‛ʼ‹›", "'") | dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‐‒–−", "-")
_LOOK_ALIKE = re.compile(f"[{''.join(_PLAIN)}]")
_SPACE_BESIDE_UNSPACED = re.compile(f" (?:(?<=[{UNSPACED}、。] )|(?=[{UNSPACED}]))")
_EXPONENT = re.compile(r"[⁰¹²³⁴-⁹⁻½¼¾](?<=[0-9].)")  # NFKC alone would make 102 of 10², and 11/2 of 1½
_SPACES = re.compile("  +")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", _EXPONENT.sub(r"^\g<0>", text)).casefold()
    # Case folding turns the Turkish dotted capital into two characters, which no lower-case text has.
    return _LOOK_ALIKE.sub(lambda found: _PLAIN[found[0]], text).replace("i\u0307", "i")


def text_hash(folded: str) -> str:
    """Return a hash that is equal for texts that differ only in case and white space."""
    line = folded.replace("\n", " ").strip()
    if "  " in line:
        line = _SPACES.sub(" ", line)
    if not line.isascii():
        line = _SPACE_BESIDE_UNSPACED.sub("", line)
    return xxhash.xxh3_128_hexdigest(line.encode())
