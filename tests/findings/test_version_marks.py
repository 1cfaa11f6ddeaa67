import pytest

from dedup.findings.name_signs import signs_in
from dedup.findings.resemblance import resemblance
from dedup.findings.self_description import self_description
from dedup.findings.version_marks import marks_in
from tests.prose import prose


@pytest.mark.parametrize(
    "name, version, date",
    [
        ("Travel policy", (), ()),
        ("travel_policy_v2", (2,), ()),
        ("TravelPolicyV2.1", (2, 1), ()),
        ("Travel-Policy-Version-10", (10,), ()),
        ("travel-policy-1.2", (1, 2), ()),
        ("Travel policy v1_2", (1, 2), ()),
        ("Travel policy v2b", (2, 2), ()),
        ("Travel policy 2nd edition", (2,), ()),
        ("Travel policy issue 3 DO NOT USE", (3,), ()),
        ("Travel policy ver. 4 for review", (4,), ()),
        ("Travel policy Rev C", (3,), ()),
        ("Travel policy_r03 FINAL", (3,), ()),
        ("Copy of Travel policy (2)", (), ()),
        ("Travel policy - Copy", (), ()),
        ("OLD travel policy", (), ()),
        ("Travel policy - backup", (), ()),
        ("Travel policy reviewed by Kim", (), ()),
        ("Travel policy (Kim's conflicted copy 2024-03-01)", (), (2024, 3, 1)),
        ("2024-03-01 Travel policy", (), (2024, 3, 1)),
        ("Travel policy_20240301", (), (2024, 3, 1)),
        ("Travel policy 1.3.2024", (), (2024, 3, 1)),
        ("Travel policy 1 March 2024 v3", (3,), (2024, 3, 1)),
        ("Travel policy Mar 2024", (), (2024, 3)),
        ("Travel policy 2024", (), (2024,)),
    ],
)
def test_marks_are_no_part_of_a_name(name, version, date):
    marks = marks_in(name)
    assert (marks.words, marks.version, marks.date) == (("travel", "policy"), version, date)


@pytest.mark.parametrize(
    "name",
    [
        "Invoice 1001",
        "Section 3.1",
        "3.1 Scope",
        "Room 2.14",
        "Marketing 12",
        "Nov 2",
        "Form 10.1",
        "Rota 13.03.24",
        "Rota_06.03",
        "Pump 2.2 kW",
        "Report 3.1",
        "Volvo V60",
        "News issue 3",
    ],
)
def test_other_numbers_stay_in_it(name):
    assert not marks_in(name).version and any(word[0].isdecimal() for word in marks_in(name).words)


@pytest.mark.parametrize("folder", ["Legacy", "Legacy-Version", "Backup of Contracts", "Archived projects", "old"])
def test_retired_folders(folder):
    assert signs_in(("share", folder)).old


@pytest.mark.parametrize("folder", ["Legacy Systems", "Old Town", "Backup policy", "Golden"])
def test_live_folders(folder):
    assert not signs_in(("share", folder)).old


def test_what_a_text_says_of_itself():
    side = self_description(
        "Travel policy\nDocument no. HR-12 | Version 2.1\nLast updated 3 March 2024\nIt needs version 9.", 0
    )
    assert side.version == (2, 1) and side.number and side.revised and not side.dated
    assert self_description("Minutes\nDate: 3 March 2024", 0).dated == side.revised


@pytest.mark.parametrize(
    "old, new, is_prose",
    [
        ("The claim is approved.", "The claim is rejected.", False),
        ("The claim is approved.", "The claim is not approved.", False),
        ("The claim is approved.", "The claim is turned down.", False),
        ("Take 5 mg a day.", "Take 5 mcg a day.", False),
        ("It is for the employee.", "It is for the employer.", False),
        ("Pay five thousand two hundred.", "Pay nine hundred and ten.", False),
        ("Write to ann.lee@north.example now.", "Write to bob.day@south.example now.", False),
        ("Order 7: office chairs and desks", "Order 8: spare laptops with bags", False),
        ("To Ann Lee, Elm Road, York", "To Bob van der Day, Oak Lane", False),
        ("山田太郎様", "田中花子様", False),
        ("First this, always. Then that other thing.", "Then that other thing. First this, always.", False),
        ("Keep it.", "Keep it. Ask your manager when in doubt.", True),
        ("Send the form by post.", "Send the form through our new staff portal instead.", True),
        ("Follow these prinicples here.", "Follow these principles here.", True),
    ],
)
def test_values_and_prose(old, new, is_prose):
    found = resemblance(f"{prose(1, 60)}\n{old}\n{prose(2, 60)}", f"{prose(1, 60)}\n{new}\n{prose(2, 60)}")
    assert found.is_rewritten == is_prose
