import pytest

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
