import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dedup.text.bloom import bloom_filter, may_hold
from dedup.text.features import features_of
from dedup.text.stopwords import terms_of
from dedup.text.words import sentence_per_line, split_words
from tests.prose import prose

GERMAN = "Wir haben die Unterlagen für das Projekt an den Kunden geschickt, weil er sie noch nicht hatte."
ENGLISH = "We have sent the papers for the project to the customer, because he did not have them yet."


def terms(text):
    return set(np.frombuffer(features_of(text).terms.hashes, np.uint32).tolist())


def fingerprints(text):
    return set(np.frombuffer(features_of(text).passages, np.uint32).tolist())


@pytest.mark.parametrize(
    "one, other",
    [
        ("It costs 1,000.50 euros", "It costs 1.000,50 euros"),
        ("It costs 1,000.50 euros", "It costs 1 000,50 euros"),
        ("It costs 12 euros", "It costs ١٥ euros"),
        ("a well-known rule", "a wellknown rule"),
        ("東京は\n晴れです", "東京は晴れです"),
    ],
)
def test_spellings_that_give_the_same_terms(one, other):
    assert terms(one) == terms(other)


@pytest.mark.parametrize(
    "one, other",
    [
        ("Café au lait", unicodedata.normalize("NFD", "CAFÉ AU LAIT")),
        ("It’s “fine”", 'it\'s "fine"'),
        ("one\u00a0two\nthree", "one two three"),
        ("ﬁnal Straße", "final STRASSE"),
        ("東京は\n晴れ", "東京は晴れ"),
    ],
)
def test_case_white_space_and_look_alikes_do_not_change_the_text_hash(one, other):
    assert features_of(one).text_hash == features_of(other).text_hash


@pytest.mark.parametrize(
    "one, other", [("pay 12", "pay 15"), ("pay 1 2", "pay 12"), ("stop.", "stop?"), ("10²", "102"), ("1½", "11⁄2")]
)
def test_any_other_change_does(one, other):
    assert features_of(one).text_hash != features_of(other).text_hash


@pytest.mark.parametrize(
    "text, words",
    [("don't pay 1,000.50 - ever", 4), ("यह एक परीक्षण है", 4), ("東京大学", 2), ("— … !", 0), ("", 0)],
)
def test_words_are_counted_as_people_count_them(text, words):
    assert features_of(text).terms.words == words


def test_indic_vowel_signs_stay_in_their_word():
    assert len(terms("किताब")) == 1
    assert terms("किताब") != terms("कुतुब")


@pytest.mark.parametrize(
    "text, part", [("我们明天在北京大学开会", "北京大学"), ("พนักงานต้องส่งรายงานทุกเดือน", "ส่งรายงาน")]
)
def test_unspaced_scripts_share_terms_with_their_parts(text, part):
    assert len(terms(text) & terms(part)) >= len(terms(part)) - 2 > 0


def test_stopwords_are_those_of_the_texts_language():
    (die,) = terms_of(["die"]).tolist()
    assert die in terms(f"{ENGLISH} The plants die in winter.")
    assert die not in terms(GERMAN)
    assert [features_of(text).language for text in (GERMAN, ENGLISH)] == ["de", "en"]


def test_a_mixed_text_loses_the_stopwords_of_both_languages_whichever_leads():
    mostly_german, mostly_english = f"{GERMAN} {GERMAN} {ENGLISH}", f"{GERMAN} {ENGLISH} {ENGLISH}"
    assert features_of(mostly_german).language != features_of(mostly_english).language
    assert terms(mostly_german) == terms(mostly_english)
    assert not terms(mostly_german) & set(terms_of(["weil", "because"]).tolist())


@given(st.integers(0, 280), st.integers(0, 1000))
def test_fifteen_words_in_common_give_a_fingerprint_in_common(start, seed):
    text = prose("source")
    passage = " ".join(text.split()[start : start + 15])
    assert fingerprints(text) & fingerprints(f"{prose(seed, 36)} {passage} {prose(-seed - 1, 36)}")


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_any_text_has_features_and_splits_without_loss(text):
    counts = np.frombuffer(features_of(text).terms.counts, np.uint16)
    assert counts.size == len(terms(text)) and counts.all()
    assert "".join(split_words(text)) == text
    assert "".join(sentence_per_line(text).split()) == "".join(text.split())


@given(st.lists(st.integers(0, 2**32 - 1), max_size=300))
def test_a_bloom_filter_never_denies_what_it_holds(values):
    hashes = np.array(values, np.uint32)
    assert may_hold(np.frombuffer(bloom_filter(hashes), np.uint8)[None], hashes).all()


def test_a_bloom_filter_denies_nearly_all_else():
    held, absent = np.random.default_rng(0).integers(0, 2**32, (2, 3_000), np.uint32)
    assert may_hold(np.frombuffer(bloom_filter(held), np.uint8)[None], absent).mean() < 0.02
