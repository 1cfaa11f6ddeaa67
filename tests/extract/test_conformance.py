"""Public test files with awkward features, and the phrases that each must and must not give."""

import unicodedata

import pytest

from dedup.errors import UnreadableError
from dedup.extract import extract
from dedup.settings import ReadSettings
from tests.outside import FILES, FORMATS, WIKI_EXPORTS, expectations, needs_files

pytestmark = needs_files


def folded(text):
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def test_no_public_file_is_left_out():
    assert sorted(expectations()) == FILES, "Bring tests/outside.txt up to date."


@pytest.mark.parametrize("name", [name for name in FILES if name not in WIKI_EXPORTS])
def test_a_file_gives_its_expected_status_and_phrases_without_its_name(name):
    case = expectations()[name]
    try:
        content = extract((FORMATS / case["file"]).read_bytes(), ReadSettings())
    except UnreadableError as error:
        assert error.status == case["status"], error.detail
        return
    text = folded(content.text)
    assert (case["status"], content.format) == ("ok", case["file"].split("/")[0])
    assert [phrase for phrase in case["contains"] if folded(phrase) not in text] == []
    assert [phrase for phrase in case["lacks"] if folded(phrase) in text] == []
