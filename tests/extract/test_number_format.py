import random

import pytest

from dedup.extract.spreadsheet.formulas import normal_form
from dedup.extract.spreadsheet.number_format import BUILT_IN, number_format

APRIL_18 = 45400


@pytest.mark.parametrize(
    ("code", "value", "wanted"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 0.00001, "0.00001"),
        ("General", -0.0, "0"),
        ('General" kg"', -2.5, "-2.5 kg"),
        ("@", 12, "12"),
        ("0.0%", 0.025, "2.5%"),
        ("0.00", 50 / 7, "7.14"),
        ("0.00", 2.675, "2.68"),
        ("0", 0.5, "1"),
        ("0.00", -0.001, "0.00"),
        ("#.##", 0.5, ".5"),
        ("#,##0", 1234567.5, "1,234,568"),
        ('0.0,,"M"', 12_340_000, "12.3M"),
        ("00000", 501, "00501"),
        ("(000) 000-0000", 2125550100, "(212) 555-0100"),
        ('"$"#,##0', -500, "-$500"),
        ("#,##0.00\\ [$€-407]", 1500, "1,500.00 €"),
        ("#,##0_);[Red](#,##0)", -500, "(500)"),
        ("0;0-", -500, "500-"),
        ('0;-0;"nil"', 0, "nil"),
        (";;;", 7, ""),
        ('[>=1000]0,"k";[<0]"loss";0', 2400, "2k"),
        ('[>=1000]0,"k";[<0]"loss";0', -3, "loss"),
        (BUILT_IN[44], 0, "$ -"),
        ("0.00E+00", 99999, "1.00E+05"),
        ("##0.0E+0", 0.0123, "12.3E-3"),
        ("# ?/?", 1.5, "1 1/2"),
        ("# ?/8", 0.26, "2/8"),
        ("dd/mm/yyyy", APRIL_18, "18/04/2024"),
        ("[$-409]dddd, mmmm d", APRIL_18, "Thursday, April 18"),
        ("[$-F800]whatever, dd", APRIL_18, "Thursday, April 18, 2024"),
        ("d-mmm-yy h:mm AM/PM", APRIL_18 + 0.75, "18-Apr-24 6:00 PM"),
        ("mm:ss.00", 61.25 / 86400, "01:01.25"),
        ("[h]:mm", 1.5, "36:00"),
        ("yyyy-mm-dd", 1, "1900-01-01"),
        ("yyyy-mm-dd", 1e9, "1000000000"),
    ],
)
def test_a_number_is_shown_as_excel_shows_it(code, value, wanted):
    assert " ".join(number_format(code).number(value).split()) == wanted


def test_a_workbook_may_count_days_from_1904():
    assert number_format("yyyy-mm-dd", True).number(APRIL_18 - 1462) == "2024-04-18"


def test_no_format_makes_a_workbook_unreadable():
    chance = random.Random(1)
    pieces = [*'0#?.,%/ ;"\\_*@[]{}dmyhse', "E+", "[h]", "[<5]", "AM/PM", "General", "[$€-407]", "16"]
    for _ in range(3000):
        format = number_format("".join(chance.choices(pieces, k=chance.randint(1, 9))))
        for value in (0.0, -1.5, 1e-300, 45400.99999999, 1.7e308, float("inf")):
            assert isinstance(format.number(value), str)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (("A1*$B$1", 2, 2), ("A2 * $B$1", 3, 2), True),
        (("_xlfn.IFS(TRUE,1E3)", 1, 0), ("ifs(TRUE(),1000)", 1, 0), True),
        (("'Data'!A1", 1, 0), ("Data!A1", 1, 0), True),
        (("A1", 2, 2), ("A1", 3, 2), False),
        (('"a b"', 1, 0), ('"A b"', 1, 0), False),
        (("LOG10(2)", 1, 0), ("LOG(2)", 1, 0), False),
    ],
)
def test_a_formula_has_one_spelling(one, other, same):
    assert (normal_form(*one) == normal_form(*other)) is same
