import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.extract.paragraphs import tidy


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        (" one \t two\xa0three \r\n\r\n\nfour\x0cfive", "one two three\nfour\nfive"),
        ("op\xadtio\u200bnal\x00 \ud800\ufeff", "optional"),
        ("e\u0301 oﬃce", "é office"),
        ("•\tfirst\n\uf0b7 second\n•", "first\nsecond"),
        ("\x1b[1;32mgreen\x1b[0m", "green"),
        ("forced\u2028break", "forced break"),
        ("“Ｑuoted” m² a • b", "“Ｑuoted” m² a • b"),
    ],
)
def test_tidy_removes_what_a_reader_does_not_see_and_no_more(text, tidied):
    assert tidy(text) == tidied


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from(" \n\t\xad•ﬁ\u0301")))
def test_tidy_text_has_one_form(text):
    tidied = tidy(text)
    assert tidy(tidied) == tidied == unicodedata.normalize("NFC", tidied.encode().decode())
    assert not tidied or all(line and line == " ".join(line.split()) for line in tidied.split("\n"))
