"""A text without its boilerplate, for the methods that read the text itself."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

import numpy as np

from dedup.match.boilerplate import layout_of, own_tokens, words_in
from dedup.model.features import MIN_WORDS


def own_text(text: str, boilerplate: bytes, ignored: Sequence[str]) -> str:
    """Without the sentences that are mostly boilerplate, unless too little would be left."""
    if not (boilerplate or ignored):
        return text
    layout = layout_of(text)
    own = own_tokens(layout, np.frombuffer(boilerplate, np.uint32), ignored)
    if words_in(layout.tokens, own) < MIN_WORDS:
        return text
    balance = np.bincount(layout.tokens.lines, np.where(own, 1, -1), minlength=len(layout.sentences))
    return "\n".join(compress(layout.sentences, balance >= 0))
