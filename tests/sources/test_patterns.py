import pytest

from dedup.errors import UsageError
from dedup.sources.patterns import matcher

PATHS = ["a.pdf", "Old/", "Old/b.pdf", "Old/c.tmp", "x/", "x/Old/", "x/Old/d.pdf"]


@pytest.mark.parametrize(
    ("patterns", "matched"),
    [
        (["Old/"], ["Old/", "Old/b.pdf", "Old/c.tmp", "x/Old/", "x/Old/d.pdf"]),
        (["/Old/", "!*.tmp"], ["Old/", "Old/b.pdf"]),
        (["Old/*", "!Old/b.pdf"], ["Old/c.tmp"]),
        (["Old/**/"], ["Old/", "Old/b.pdf", "Old/c.tmp"]),
        (["/**/*.pdf"], ["a.pdf", "Old/b.pdf", "x/Old/d.pdf"]),
        (["x/**/*.pdf", "[a-b].pdf "], ["a.pdf", "Old/b.pdf", "x/Old/d.pdf"]),
        (["!a.pdf", "/*.pdf"], ["a.pdf"]),
        (["a.pdf/", "#a.pdf", "", "[a.pdf"], []),
    ],
)
def test_what_patterns_match(patterns, matched):
    assert list(filter(matcher(patterns), PATHS)) == matched


@pytest.mark.parametrize("pattern", ["Old\\", "Minutes [2019-01]/"])
def test_an_invalid_pattern_is_named(pattern):
    with pytest.raises(UsageError) as refusal:
        matcher(["*.pdf", pattern])
    assert f"“{pattern}” is not a valid pattern" in str(refusal.value)
