import textwrap

import pytest

from tests.extract.outcomes import content, paragraphs
from tests.languages import NOTICES

RUSSIAN = "Заявление о возмещении расходов нужно подать в бухгалтерию в течение месяца после возвращения из поездки."
TRADITIONAL_CHINESE = "出差的費用應當在返回之後一個月內申請，並且附上所有的收據。經理簽名以後，會計部門會在月底付款。"
PROSE = "Die Anträge müssen spätestens dreißig Tage nach der Rückkehr bei der Buchhaltung sein. " * 4 + "Danke."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_wrapped_text_gives_its_paragraphs_however_it_is_saved(encoding, line_end):
    text = f"Reisen\n\n{textwrap.fill(PROSE, 72)}\n\n- eins\n- zwei\n".replace("\n", line_end)
    assert paragraphs(text.encode(encoding)) == ["Reisen", PROSE, "- eins", "- zwei"]


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *[("de", "cp1252"), ("fr", "cp1252"), ("fr", "mac-roman"), ("pl", "cp1250"), ("pl", "iso-8859-2")],
        *[("ru", "cp1251"), ("ja", "shift-jis"), ("ja", "euc-jp"), ("zh", "gb18030"), ("ko", "euc-kr")],
        *[("th", "cp874"), ("ja", "utf-16-be"), ("ru", "utf-16-be")],
    ],
)
def test_an_encoding_that_nothing_declares_is_recognised(language, encoding):
    assert paragraphs("\n\n".join(NOTICES[language]).encode(encoding)) == NOTICES[language]


@pytest.mark.parametrize(("encoding", "text"), [("cp866", RUSSIAN), ("koi8-r", RUSSIAN), ("big5", TRADITIONAL_CHINESE)])
def test_so_is_one_with_fewer_characters(encoding, text):
    assert paragraphs(text.encode(encoding)) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Steps\n1. Write to <name> about a_b_c\n2. Work out 2 * 3 * 4",
        "# settings\n# more of them\nport = 80",
        "Use the <b> tag for bold text.",
        "From: Ann\nTo: Bob\nSee you at noon.",
        "BM stands for board meeting.",
        "MZ is the code of Mozambique.",
        "Every PDF starts with %PDF-1.7 or the like.",
        "Call handlers[kind](event.name) to start.",
    ],
)
def test_plain_text_loses_nothing(text):
    found = content(text)
    assert (found.format, found.text) == ("txt", text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_is_known_by_its_marks(line_end):
    source = "# Travel\n\nSend **the** [form](/f)\nto <name>.[^1]\n\n- [x] Done\n\n|a|b|\n|-|-|\n\n[^1]: `[^a-z]`"
    assert paragraphs(source.replace("\n", line_end)) == [
        "Travel",
        "Send the form to <name>.¹",
        "☒ Done",
        "a",
        "b",
        "¹ [^a-z]",
    ]


def test_the_name_decides_where_the_marks_do_not():
    assert paragraphs("An *important*\0 rule", "markdown") == ["An important rule"]
    assert paragraphs("An *important* rule") == ["An *important* rule"]


def test_front_matter_gives_properties_and_no_text():
    found = content('---\ntitle: "Leave"\ndate: 2020-01-01\n---\nText', "markdown")
    assert (found.text, found.title, found.dated) == ("Text", "Leave", 1577836800)
