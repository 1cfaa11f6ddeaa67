import random
from zlib import crc32

import pytest

from dedup.extract.extras import Extras
from tests.extract.outcomes import content, paragraphs, refusal


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        (
            r"{\header Acme\par}Te{\footnote Note}xt{\shp{\*\shpinst{\shptxt Box}}{\shprslt Box}}",
            ["Text", "Box", "Note"],
        ),
        (r"{\field{\*\fldinst HYPERLINK x}{\fldrslt link}} a\cell b\cell\row", ["link a", "b"]),
        (r"{\listtext 1.\tab}Pay {\deleted 12}{\revised 15}{\v hidden}{\*\unknown x}", ["1. Pay 15"]),
        (r"{\fonttbl{\f1\fcharset204 A;}{\f2\fcharset128 B;}}\'e9{\f1\'ff}{\f2\'83\\}\'e9", ["éяソé"]),
        (r"\uc2\u24180\'94\'4e{\uc0\u-10240\u-8398}\u233??!", ["年𐌲é!"]),
        (r"{\upr{?}{\*\ud{\u1103?}}}a{\pict\bin3 }}}}b", ["яab"]),
    ],
)
def test_text_is_read_as_word_shows_it(source, wanted):
    assert paragraphs(rf"{{\rtf1\ansi {source}}}") == wanted


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        (r"\ansi\ansicpg1250 \'a3\'f3d\'9f", "Łódź"),
        (r"\ansi\ansicpg932 \'92\'a9", "朝"),
        (r"\mac caf\'8e", "café"),
        (r"\ansi\deff1{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}\'ff\f0\'e9\plain\'ff", "яéя"),
    ],
)
def test_bytes_are_read_in_the_code_page_of_the_file_or_its_default_font(source, wanted):
    assert paragraphs(rf"{{\rtf1{source}}}") == [wanted]


def test_properties_are_reported_but_are_not_text():
    found = content(r"{\rtf1{\info{\title Leave}{\author HR}{\company Acme}{\revtim\yr2020\mo1\dy1}}Text}")
    assert (found.text, found.title, found.author, found.dated) == ("Text", "Leave", "HR", 1577836800)


def test_a_cut_file_does_not_pass_for_a_shorter_text():
    assert refusal(r"{\rtf1 The first half").status == "corrupt"


TABLES = r"{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset2{\*\panose 05}Wingdings;}}"
TABLES += r"{\colortbl;\red255\green0\blue0;\red0\green128\blue0;}"


def field(code, settings="", result=""):
    return rf"{{\field{{\*\fldinst {code}{{\*\formfield{{{settings}}}}}}}{{\fldrslt {result}}}}}"


def shape(name, value):
    return rf"{{\shp{{\*\shpinst{{\sp{{\sn {name}}}{{\sv {value}}}}}}}}}"


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        (r"is {\strike not} 10{\super 6} {\caps mw} {\f1 m}g {\f2\'fe}", ["is ~~not~~ 10⁶ MW μg ☑"]),
        (r"{\listtext\f1\'b7\tab}One\par{\pntext o\tab}Two\par{\listtext (a)\tab}Three", ["One", "Two", "(a) Three"]),
        (r"\ftnstart4 A\chftn{\footnote\ftnalt\chftn End} B\chftn{\footnote\chftn Foot}", ["A¹ B⁴", "⁴ Foot", "¹ End"]),
        (r"Title\par\intbl\cell X\cell\cell\cell\row", ["Title", "¦", "X", "¦"]),
        (r"\trowd\cellx1\clmrg\cellx2\cellx3\intbl A\cell\cell B\cell\row", ["A", "B"]),
        (field("FORMCHECKBOX", r"\fftype1\ffres25\ffdefres1") + field("FORMCHECKBOX", r"\fftype1\ffres0"), ["☒ ☐"]),
        (field("FORMDROPDOWN", r"\fftype2\ffres1{\*\ffl No}{\*\ffl Yes}"), ["Yes"]),
        (field(r'SYMBOL 163 \\f "Symbol"') + "5", ["≤5"]),
        (r"{\header{\shp{\*\shpinst{\shptxt Acme}}}}{\mmath{\*\moMath{\mf{\mnum x}{\mden 2}}}}", ["(x)/(2)"]),
    ],
)
def test_marks_and_automatic_numbers_are_text(source, wanted):
    assert paragraphs(rf"{{\rtf1{TABLES}{source}}}") == wanted


def test_a_picture_counts_by_its_bytes():
    sources = [r"\pngblip 4142" + "\n43", r"\pngblip\bin3 ABC"]
    digests = {content(rf"{{\rtf1 Text{{\pict{source}}}}}").traits.pictures for source in sources}
    assert digests == {Extras().add("pictures", [crc32(b"ABC")]).traits().pictures}


def test_styles_bookmarks_and_editing_marks_are_harmless():
    source = r"{\stylesheet{\s1 Head \};}}{\*\rsidtbl\rsid1}{\*\bkmkstart a}{\b\insrsid1 Text}{\*\bkmkend a}"
    assert content(rf"{{\rtf1{source}}}").traits is None


@pytest.mark.parametrize("seed", range(3))
def test_one_change_is_always_noticed(seed):
    chance = random.Random(seed)
    words = [f"{chance.choice(['mg', 'part', 'x'])}{chance.randint(1, 99)}" for _ in range(12)]
    at = chance.randrange(len(words))
    word = words[at]
    groups = ("header", "footnote", r"*\annotation", r"*\unheardof", "pict", r"*\objdata", "v", "deleted")
    changes = [
        word,
        *(
            rf"{{\{it} {word}}}"
            for it in ("strike", "super", "caps", "f1", "f2", "cf1", "cf2", "highlight1", "revised")
        ),
        *(rf"{word}{{\{group} {text}}}" for group in groups for text in ("11", "22")),
        *(field(f'HYPERLINK "https://example.org/{page}"', result=word) for page in "ab"),
        *(field(code, result=word) for code in ("=1+1", "=2*1", "MERGEFIELD Name")),
        *(word + field("FORMCHECKBOX", rf"\fftype1\ffres{state}") for state in (0, 1)),
        *(word + shape("gtextUNICODE", text) for text in ("DRAFT", "FINAL")),
        *(word + shape("shapeType", kind) for kind in (3, 13)),
        *(rf"{{\listtext {label}\tab}}{word}" for label in ("1.", "2.")),
        *(rf"\par\intbl {cells}\row\pard " for cells in (rf"{word}\cell\cell", rf"\cell {word}\cell")),
    ]
    files = (rf"{{\rtf1{TABLES}{' '.join([*words[:at], change, *words[at + 1 :]])}}}" for change in changes)
    assert len({(found.text, found.traits) for found in map(content, files)}) == len(changes)
