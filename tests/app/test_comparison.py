import re

from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment, PackageLoader

from dedup.app.comparison import PAGE_CHARACTERS, diff_lines, side_by_side
from tests.sources.web.server import prose

TEXTS = st.lists(st.sampled_from(["one", "two,", "3", " ", " ", "\n", ". ", "語。", "x" * 800, prose(1)]), max_size=30)


def changed(comparison, side):
    lines = [line for block in comparison.blocks if not block.folded for line in block.lines]
    return [piece.text.strip() for line in lines for piece in getattr(line, side) if piece.changed]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(TEXTS.map("".join), TEXTS.map("".join))
def test_each_side_shows_its_whole_text_and_every_line_is_in_one_block(a, b):
    lines = diff_lines(a.strip(), b.strip())
    for side, text in enumerate((a, b)):
        assert "".join(piece.text for line in lines for piece in line[side]) == text.strip()
    assert [line for block in side_by_side(a.strip(), b.strip()).blocks for line in block.lines] == lines


def test_a_change_deep_in_a_long_document_is_on_the_first_page():
    text = "\n".join(prose(number, 100) for number in range(2_500))
    comparison = side_by_side(f"{text}\nPay 30 euros.\n{text[:9_000]}", f"{text}\nPay 45 euros.\n{text[:9_000]}")
    assert (changed(comparison, "a"), changed(comparison, "b")) == (["30"], ["45"])
    assert len(comparison.blocks) < 10 and comparison.rest is None and not comparison.whole


def test_texts_that_break_their_lines_elsewhere_are_folded_too():
    text = prose("wrapped", 2_000)
    comparison = side_by_side(f"{text} Yes.", f"{text.replace('a ', 'a' + chr(10))} No.")
    assert (changed(comparison, "a"), changed(comparison, "b")) == (["Yes"], ["No"])
    assert sum(block.words for block in comparison.blocks if block.folded) > 1_500


def test_many_changes_come_in_parts_that_leave_nothing_out():
    a, b = ("\n".join(f"{prose(line, 50)} {line + shift}." for line in range(300)) for shift in (0, 1_000))
    start, seen = 0, []
    while start is not None:
        comparison = side_by_side(a, b, start)
        assert sum(block.lines[0].size for block in comparison.blocks) < PAGE_CHARACTERS + 5_000
        start, seen = comparison.rest, seen + changed(comparison, "b")
    assert seen == [str(line + 1_000) for line in range(300)]


def shown(a, b):
    """Render two texts, and return each side's HTML."""
    jinja = Environment(loader=PackageLoader("dedup.app"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    side = jinja.get_template("comparison.html").make_module({"comparison": None}).side
    return ["".join(side(line[at], "ins", "+", "") for line in diff_lines(a, b)) for at in (0, 1)]


def test_marks_are_drawn_and_text_stays_escaped():
    left, right = shown("Pay <i> 30 euros now.\nBolts ¦ 5", "Pay ~~<i> 45 euros~~ now.\nBolts ¦ 5")
    assert "".join(re.findall("<s>(.*?)</s>", right)) == "&lt;i&gt;<b>45</b>euros"
    assert "<s>" not in left and 'Bolts <span class="empty-cell"' in left
    assert not re.search("~|¦|<i>|<ins></ins>", left + right)


def test_a_struck_passage_goes_on_over_lines_and_a_lone_mark_is_text():
    passage = prose("struck", 400)
    right = shown("Start.", f"Start.\n~~{passage}~~\nAbout ~~5 left.")[1]
    assert " ".join(re.findall("<s>(.*?)</s>", right)).split() == passage.split()
    assert "About ~~" in right
