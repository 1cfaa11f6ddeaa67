import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.allow_list import allowed
from dedup.findings.differences import difference
from dedup.findings.summaries import SUMMARY_LENGTH, summarise
from dedup.model.differences import Difference, Edits, Overlap
from dedup.model.documents import Document, Traits
from dedup.model.findings import Pair
from dedup.model.relations import Relation
from dedup.text.words import shorten
from tests.prose import prose, sentences

POLICY = f"""Travel policy
Version 3, 6 February 2023
{prose(1, 72)}
Hotels: £120
Meals
25
The request was approved by the board. Staff must book early. Hand it in by 15 March 2024.
☐ Receipts attached
{prose(2, 72)}"""
EVERY_TRAIT = Traits(signature=True, opaque=True, pictures="a", formulas="a", charts="a", links="a", attachments="a")


def documents(traits=None):
    return [
        Document(name=name, source="", format="docx", text_hash=name, traits=own)
        for name, own in (("a", traits), ("b", None))
    ]


def summary(old, new, subject=0, older=True, traits=None, overlap=None):
    pair = Pair(0, 1, Relation.SIMILAR, 0.9, difference(old, new), overlap)
    return summarise(pair, documents(traits), subject, older)


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("£120", "£140", "Hotels: £120 → £140"),
        ("\n25\n", "\n30\n", "Meals: 25 → 30"),
        ("15 March 2024", "2 March 2025", "Hand it in by: 15 March 2024 → 2 March 2025"),
        ("must book", "must not book", 'Staff "must book" → "must not book"'),
        ("approved", "rejected", 'The request was "approved" → "rejected"'),
        ("☐", "☒", "☐ → ☒ Receipts attached"),
        ("book early", "book ~~early~~", 'Staff must book "early" struck out'),
        (" Staff must book early.", "", 'only in this copy: "Staff must book early."'),
        ("early.", "early. Keep every receipt.", 'only in the other: "Keep every receipt."'),
    ],
)
def test_a_change_is_given_whole_and_in_its_context(old, new, said):
    assert summary(POLICY, POLICY.replace(old, new)) == said


def test_it_reads_from_old_to_new_whichever_is_the_subject():
    new = POLICY.replace("£120", "£140").replace("early.", "early. Keep every receipt.")
    assert summary(POLICY, new, 1, older=False) == 'Hotels: £120 → £140; only in this copy: "Keep every receipt."'
    assert summary(new, POLICY, 1) == 'Hotels: £120 → £140; only in the other: "Keep every receipt."'


def test_what_matters_most_comes_first():
    new = POLICY.replace("3, 6 February 2023", "4, 10 March 2025").replace("approved", "rejected")
    said = summary(POLICY, new.replace("£120", "£140"), traits=Traits(pictures="a"))
    assert said.split("; ") == [
        "Hotels: £120 → £140",
        'The request was "approved" → "rejected"',
        "only this copy has pictures",
        "date or version: Version 3, 6 February 2023 → Version 4, 10 March 2025",
    ]


def test_what_does_not_fit_is_counted():
    old, new = ("\n".join(f"{it} It costs £{at + step}." for at, it in enumerate(sentences(1, 30))) for step in (1, 50))
    *shown, rest = summary(old, new).split("; ")
    assert shown[0] == "It costs: £1 → £50" and rest == f"and {30 - len(shown)} more"


def test_of_two_variants_it_says_first_what_this_one_adds():
    finance, legal = f"{POLICY}\nInvoices go to accounts payable.", f"Counsel signs every contract.\n{POLICY}"
    assert summary(finance, legal).startswith('only in this copy: "Invoices go to accounts payable."')


def test_without_leave_to_quote_no_context_is_left():
    found = difference(POLICY, POLICY.replace("£120", "£140").replace(" Staff must book early.", ""))
    pair = allowed(Pair(0, 1, Relation.SIMILAR, 0.9, found), quoted=False)
    assert "Hotels" not in repr(pair)
    assert summarise(pair, documents(), 0) == "numbers differ in 1 place; 1 sentence only in this copy"


def test_findings_without_context_are_summarised_from_their_examples():
    pair = Pair(0, 1, Relation.SIMILAR, 0.9, Difference(numbers=Edits(3, (("12", "15"),))))
    assert summarise(pair, documents(), 0) == "12 → 15; and 2 more"


PIECES = [
    "£1,250.50",
    "not",
    "☐",
    "☒",
    "Acme",
    "経費は精算" * 9,
    "x" * 300,
    "7" * 300,
    "~~a~~",
    "¦",
    ".",
    "\n",
    prose(3, 12),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, TEXTS, st.booleans(), st.sampled_from([None, EVERY_TRAIT]), st.booleans())
def test_a_summary_always_fits_and_says_something(a, b, older, traits, contains):
    overlap = Overlap(0.5, 0.9, 100, 1, 100, "word " * 50) if contains else None
    said = summary(a, b, older=older, traits=traits, overlap=overlap)
    assert 0 < len(said) <= SUMMARY_LENGTH and not said.startswith("and ")


@pytest.mark.parametrize("text", ["pay the sum of 1 250 000 euros", "上限は上限は上限は1,250,000円です"])
def test_a_quotation_is_never_cut_inside_a_number(text):
    for length in range(1, len(text)):
        assert re.sub(r"\D", "", shorten(text, length)) in ("", "1250000")
