"""Windows code pages, by which old Office files and RTF name their encodings."""

import codecs
from functools import lru_cache


@lru_cache(maxsize=64)
def codec_of(code_page: int) -> str:
    try:
        return "mac-roman" if code_page == 10000 else codecs.lookup(f"cp{code_page}").name
    except LookupError:
        return "cp1252"
