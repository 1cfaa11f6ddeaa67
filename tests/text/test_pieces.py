"""A long text is worked on in pieces: with the same result as whole, and in little memory."""

import random
import tracemalloc

import pytest

from dedup.extract import extract
from dedup.extract.paragraphs import tidy
from dedup.extract.txt import plain_text
from dedup.ingest.read_task import stored_text
from dedup.settings import ReadSettings
from dedup.text import pieces
from dedup.text.features import features_of
from tests.prose import prose

FRAGMENTS = [
    *"abcXYZ019-.,;'m[~ \n\r\t",
    *("the ", "of the ", "und die ", "de la ", "well-known", "1,000.50", "10²", "1½", "  ", "\r\n", "~~", "• ", "5 mW"),
    *("\x1b[", "\x1b[31;1m", *"\x1b\xad\u200b\u2028\u2029\xa0\x85\ufffc‐’ﬁ😀"),
    *"ée\u0301\u0323\u0307İßΣ\u1112\u1161\u11ab하ㅏｶﾞ=\u0338\u09cb\u09c7\u09be\u0e33",  # these fold or compose
    *("文", "書の", "。", "ภาษา", "文書管理規程" * 4, "ภาษาไทย" * 6, "Привет", "१२"),
]


def mixture(seed):
    rng = random.Random(seed)
    return "".join(rng.choices(rng.sample(FRAGMENTS, rng.choice([2, 5, 20, len(FRAGMENTS)])), k=rng.randrange(120)))


def wrapped(seed):
    rng, text = random.Random(seed), prose(seed, 200).replace("\n", " ")
    lines = (text[at : at + 60] + rng.choice(["", "", mixture(at)[:2]]) for at in range(0, len(text), 60))
    return "".join(line + rng.choice(["\n", "\r\n", "\r", "\n\n", "\f"]) for line in lines)


@pytest.mark.parametrize("function", [features_of, tidy, plain_text])
def test_pieces_give_what_the_whole_gives(function, monkeypatch):
    texts = [*map(mixture, range(150)), *map(wrapped, range(10))]
    for at, (text, whole) in enumerate([(text, function(text)) for text in texts]):
        monkeypatch.setattr(pieces, "PIECE", (1, 2, 3, 7, 50)[at % 5])
        assert function(text) == whole, ascii(text)


@pytest.mark.parametrize(
    ("alphabet", "separator"),
    [("abcdefgh", " "), ("abcdefgh", "\n"), ("abcdefgh", ""), ("абвгдежз", " "), ("文書管理規程の変更", "")],
)
def test_reading_takes_at_most_ten_times_the_size(alphabet, separator, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE", 4_096)
    rng = random.Random(0)
    data = separator.join("".join(rng.choices(alphabet, k=5)) for _ in range(300_000)).encode()
    stored_text(extract(data[:30_000], ReadSettings()).text)  # loads the tables
    tracemalloc.start()
    try:
        stored_text(extract(data, ReadSettings()).text)
        assert len(data) + tracemalloc.get_traced_memory()[1] < 10 * len(data)
    finally:
        tracemalloc.stop()
