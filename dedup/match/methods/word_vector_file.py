"""The user's word vectors, in word2vec's text or binary format. Never a pickle, which could run code."""

import os
from typing import NamedTuple

import numpy as np
from gensim import utils
from gensim.models import KeyedVectors

from dedup.errors import UsageError
from dedup.files import printable
from dedup.model.arrays import Floats, Hashes
from dedup.text.folding import fold
from dedup.text.sets import firsts
from dedup.text.tokens import DIGIT, IDEOGRAPH, LETTER, terms_in_order, tokenise

MOST_WORDS = 1_000_000  # files list the most frequent first; the rest would cost gigabytes and add little
_LONGEST_LINE = 1_000_000


class WordVectors(NamedTuple):
    terms: Hashes
    vectors: Floats  # a row per term


def read_word_vectors(path: str, limit: int = MOST_WORDS) -> WordVectors:
    """Read a vector per term. Where several entries fold to one term, as "Loss" and "loss" do, the first counts."""
    table = _load(path, limit)
    tokens = tokenise(fold("\n".join(word.strip() for word in table.index_to_key if word is not None)), with_lines=True)
    starts = np.flatnonzero(firsts(tokens.lines))
    lengths, kinds = np.diff(starts, append=tokens.lines.size), tokens.kinds[starts]
    whole = starts[lengths == np.select([np.isin(kinds, (LETTER, DIGIT)), kinds == IDEOGRAPH], [1, 2], 3)]
    terms, first = np.unique(terms_in_order(tokens)[whole], return_index=True)
    return WordVectors(terms, np.nan_to_num(table.vectors[tokens.lines[whole[first]]], posinf=0, neginf=0))


def _load(path: str, limit: int) -> KeyedVectors:
    if not os.path.isfile(path):
        raise UsageError(f"There is no file {printable(path)}. Correct match.word_vectors, or leave it out.")
    try:
        with utils.open(path, "rb") as file:
            first, second = (file.readline(_LONGEST_LINE).split() for _ in range(2))
        has_header = len(first) == 2 and all(map(bytes.isdigit, first))
        if not (has_header or _is_text_entry(first)):
            raise ValueError("it begins with neither a header nor a vector")
        binary = has_header and not _is_text_entry(second)
        return KeyedVectors.load_word2vec_format(
            path, binary=binary, no_header=not has_header, limit=limit, unicode_errors="replace"
        )
    except (OSError, EOFError, ValueError) as error:
        raise UsageError(
            f"{printable(path)} cannot be read as word vectors: {str(error).rstrip('.')}. It must be in word2vec's "
            "text or binary format, or GloVe's. Pickles are never opened: convert one with save_word2vec_format."
        ) from None


def _is_text_entry(fields: list[bytes]) -> bool:
    return len(fields) > 2 and not b"".join(fields[1:]).strip(b"0123456789.+-eE")
