import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from dedup.allow_list import allowed
from dedup.findings.descriptions import describe_difference
from dedup.findings.differences import difference
from dedup.model.differences import Difference
from dedup.model.relations import Relation, shown_score
from tests.findings.facts import differs_in_facts
from tests.prose import prose, sentences

TEXT = f"""Travel policy
Version 1.2, 3 March 2024
Dear John Smith,
{prose(1, 72)}
You may claim 12 days at 1,000.50 EUR. Take 5 mg daily. Staff must book through the portal within ten days.
Hand it in by 15 March 2024. It needs version 3.2 of the app. Write to ann@example.com for help.
{prose(2, 72)}
Last updated 2024-01-02"""


def without_context(description):
    return re.sub(r" \[[^]]*_[^]]*]", "", description)


def changed(old, new):
    assert old in TEXT
    return difference(TEXT, TEXT.replace(old, new))


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("12 days", "15 days", "numbers differ: 12 → 15"),
        ("12 days", "-12 days", "numbers differ: 12 → -12"),
        ("1,000.50", "1,000.05", "numbers differ: 1,000.50 EUR → 1,000.05 EUR"),
        ("5 mg", "5 g", "numbers differ: 5 mg → 5 g"),
        ("ten days", "five days", "numbers differ: ten → five"),
        ("15 March", "16 March", "numbers differ: 15 March 2024 → 16 March 2024"),
        ("15 March", "15 April", "numbers differ: 15 March 2024 → 15 April 2024"),
        ("version 3.2", "version 3.3", "numbers differ: 3.2 → 3.3"),
        ("must book", "must not book", '"not" added'),
        ("may claim", "can’t claim", '"may" → "can’t"'),
        ("John Smith", "Mary Jones", "names differ: John Smith → Mary Jones"),
        ("ann@", "bob@", "names differ: ann@example.com → bob@example.com"),
    ],
)
def test_changed_facts_are_named(old, new, said):
    assert without_context(describe_difference(changed(old, new))) == said
    assert differs_in_facts(changed(old, new))


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("portal", "website", 'wording differs: "portal" → "website"'),
        ("2024-01-02", "2025-02-03", "date or version differs: 2024-01-02 → 2025-02-03"),
        (
            "1.2, 3 March 2024",
            "1.3, 5 June 2025",
            "date or version differs: Version 1.2, 3 March 2024 → Version 1.3, 5 June 2025",
        ),
        (
            "daily.",
            "daily. Keep every receipt. Ask when in doubt.",
            '2 sentences only in this copy: "Keep every receipt.", "Ask when in doubt."',
        ),
        (" Take 5 mg daily.", "", '1 sentence only in the other: "Take 5 mg daily."'),
    ],
)
def test_other_changes_are_no_facts(old, new, said):
    assert without_context(describe_difference(changed(old, new))) == said
    assert not differs_in_facts(changed(old, new))


@pytest.mark.parametrize(
    "old, new",
    [
        ("1,000.50", "1.000,50"),
        ("1,000.50", "1 000,50"),
        ("1,000.50", "1000.50"),
        ("\nYou", " YOU"),
        ("portal", "por-tal"),
    ],
)
def test_other_spellings_are_no_difference(old, new):
    assert changed(old, new) == Difference()


@pytest.mark.parametrize("old, new", [("1.250", "1250"), ("0,125", "125"), ("1,5", "15"), ("$5", "€5"), ("< 5", "> 5")])
def test_numbers_that_only_look_alike_differ(old, new):
    assert difference(f"The limit is {old} here.", f"The limit is {new} here.").numbers.count == 1


@pytest.mark.parametrize(
    "old, new",
    [
        ("☑ I consent ☐ I refuse", "☐ I consent ☑ I refuse"),
        ("Brakes ✓", "Brakes ✗"),
        ("We issued 2000 shares.", "We issued 1950 shares."),
        ("Stand 2000 mm from the press.", "Stand 1900 mm from the press."),
        ("The balance is 500 now.", "The balance is (500) now."),
        ("It covers 10² metres.", "It covers 102 metres."),
        ("Give 5 milligrams of it.", "Give 5 micrograms of it."),
        ("The ladder is safe to use.", "The ladder is unsafe to use."),
        ("Visitors must sign in.", "Visitors may sign in."),
    ],
)
def test_less_obvious_facts(old, new):
    assert differs_in_facts(difference(old, new))


@pytest.mark.parametrize(
    "word, pdf",
    [
        ("Open the valve.\nWait a while.", "1. Open the valve.\n2. Wait a while."),
        ("Scope\nIt applies to all.", "2.1. Scope\na) It applies to all."),
        ("Bolts\n10\n125.50\nNuts", "Bolts 10 125.50 Nuts"),
    ],
)
def test_a_pdfs_list_numbers_and_table_rows_are_no_difference(word, pdf):
    assert replace(difference(word, pdf), renumbered=0) == Difference()


def test_each_change_is_given_with_the_words_around_it():
    said = describe_difference(changed("ten days", "five days"))
    assert said == "numbers differ: ten → five […book through the portal within _ days]"


def test_a_copyright_year_is_a_label():
    assert not differs_in_facts(difference("© 2023 Acme Ltd", "© 2024 Acme Ltd"))


def test_one_very_long_token_does_not_stall_it():
    assert difference("a1" * 50_000 + "7", "a1" * 50_000 + "8").numbers.count == 1


def test_table_cells_that_swap_places_have_changed():
    assert difference("Adults\n12\nChildren\n5", "Adults\n5\nChildren\n12").numbers.count


def test_a_moved_sentence_is_not_called_removed():
    first, *rest = sentences(1, 5)
    assert difference("\n".join([first, *rest]), "\n".join([*rest, first])) == Difference(moved=1)


def test_any_changed_word_of_a_script_without_capitals_may_be_a_name():
    assert difference("山田様、お部屋の準備ができました。", "田中様、お部屋の準備ができました。").wording.count


def test_the_share_of_changed_numbers_counts_unspaced_words():
    text = "経費は毎月末までに精算してください。上限は{}円です。"
    assert difference(text.format(5000), text.format(6000)).number_share < 0.1


def test_without_leave_to_quote_only_counts_are_given():
    assert describe_difference(allowed(changed("John Smith", "Mary Jones"), quoted=False)) == "names differ in 1 place"


@given(st.integers(0, 100), st.integers(0, 119), st.sampled_from(["not", "17", "Zanzibar"]))
def test_a_fact_put_into_any_sentence_is_noticed_both_ways(seed, at, fact):
    words = prose(seed, 120).split(" ")
    text, edited = " ".join(words), " ".join([*words[: at % 100 + 1], fact, *words[at % 100 + 1 :]])
    assert differs_in_facts(difference(text, edited))
    assert difference(edited, text) == difference(text, edited).reversed()


@given(st.text(), st.text())
def test_any_two_texts_can_be_described(a, b):
    assert describe_difference(difference(a, b))
    assert difference(a, a) == Difference()


def test_only_identical_is_shown_as_full():
    assert [shown_score(score, Relation.DUPLICATE) for score in (1.0, 0.99996, 0.94999, 0.95)] == [
        0.9999,
        0.9999,
        0.9499,
        0.95,
    ]
    assert shown_score(1.0, Relation.IDENTICAL) == 1
