"""Public test files with awkward features, and the phrases that each must and must not give."""

import json
import unicodedata
from pathlib import Path

import pytest

from dedup.errors import UnreadableError
from dedup.extract import extract
from dedup.settings import Reading

FORMATS = Path(__file__).parents[3] / "shared" / "formats"
WIKI_EXPORTS = ("confluence-", "mediawiki", "notion", "dokuwiki")
CASES = json.loads((FORMATS / "expected.json").read_bytes()) if FORMATS.is_dir() else []


def folded(text):
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@pytest.mark.parametrize(
    "case", [case for case in CASES if not case["file"].startswith(WIKI_EXPORTS)], ids=lambda case: case["file"]
)
def test_a_file_gives_its_expected_status_and_phrases_without_its_name(case):
    try:
        content = extract((FORMATS / case["file"]).read_bytes(), Reading())
    except UnreadableError as error:
        assert error.status == case["status"], error.detail
        return
    text = folded(content.text)
    assert (case["status"], content.format) == ("ok", case["file"].split("/")[0])
    assert [phrase for phrase in case["contains"] if folded(phrase) not in text] == []
    assert [phrase for phrase in case["lacks"] if folded(phrase) in text] == []
