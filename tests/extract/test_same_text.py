"""One text gives the same paragraphs, whatever it is saved as."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.extract import extract
from dedup.extract.paragraphs import tidy
from dedup.settings import ReadSettings
from tests.extract.builders import BUILDERS
from tests.languages import NOTICES
from tests.outside import multilingual_prose, needs_prose

TEXTS = {
    "English": [
        "Travel & <expenses>",
        "Claims over 1,000.50 need a “second” signature from a {team} lead. " * 5 + "End.",
    ],
    "Polish": ["Zażółć gęślą jaźń", "Wnioski o zwrot kosztów podróży należy złożyć w ciągu miesiąca. " * 5 + "Koniec."],
    "Russian": ["Командировки", "Заявление о возмещении расходов подаётся в течение месяца. " * 5 + "Конец."],
    "Japanese": ["出張の規程", "出張の費用は、帰ってから一か月以内に申請してください。" * 9],
    "Chinese": ["差旅规定", "差旅费用应当在返回之后一个月内申请报销。" * 12],
}


@pytest.mark.parametrize("format", BUILDERS)
@pytest.mark.parametrize("language", TEXTS)
def test_every_format_gives_back_the_paragraphs(format, language):
    content = extract(BUILDERS[format](TEXTS[language]), ReadSettings())
    assert (content.format, content.text.split("\n")) == (format, TEXTS[language])


words = st.text("abcxyzäßłя0123456789&<>\"'{}\\*_#.,;()", min_size=1, max_size=9).map("w{}".format)


@pytest.mark.parametrize("format", BUILDERS)
@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.lists(words, min_size=1, max_size=40).map(" ".join), min_size=1, max_size=5))
def test_marks_that_mean_something_in_a_format_stay_text(format, paragraphs):
    assert extract(BUILDERS[format](paragraphs), ReadSettings()).text.split() == " ".join(paragraphs).split()


def assert_keeps_characters(format, language, paragraphs):
    texts = extract(BUILDERS[format](paragraphs), ReadSettings()).text, tidy("\n".join(paragraphs))
    # No page shows whether a line of Chinese was wrapped at a space.
    joint = "" if format == "pdf" and language in ("zh", "ja", "th") else " "
    found, wanted = (joint.join(text.split()) for text in texts)
    assert found == wanted, language


@pytest.mark.parametrize("format", BUILDERS)
@pytest.mark.parametrize("language", NOTICES)
def test_a_notice_keeps_its_characters(format, language):
    assert_keeps_characters(format, language, NOTICES[language])


@needs_prose
@pytest.mark.parametrize("format", BUILDERS)
def test_real_prose_keeps_its_characters_in_every_language(format):
    by_language = {record["lang"]: record["text"].split("\n\n")[:40] for record in multilingual_prose()}
    assert by_language
    for language, paragraphs in by_language.items():
        assert_keeps_characters(format, language, paragraphs)
