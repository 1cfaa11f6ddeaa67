"""Which is the current one, and what can go: from files to roles."""

import io
import random

import docx
import pytest

import dedup
from tests.prose import letter, prose, sentences

BODY = prose("policy", 480)
POLICY = f"Travel policy\n{BODY}"
EDITED = f"{POLICY}\n{prose('addition', 36)}"


def roles(drive, files, **settings):
    """Scan texts that are each dated a year after the one before, and return each file's role."""
    for year, (name, text) in enumerate(files.items(), 1990):
        drive.put(name, text, f"{year}-01-01")
    drive.result = drive.scan(**settings)
    found = {drive.short(it.document): it.role for it in drive.result.documents.itertuples()}
    return [found[name] for name in files]


def history(steps, paragraphs=9):
    """A policy in which each version replaces another paragraph."""
    body = [prose(f"paragraph {n}", 96) for n in range(paragraphs)]
    for step in range(steps):
        yield "\n".join(["Travel policy", *body])
        body[step % paragraphs] = prose(f"new {step}", 96)


@pytest.mark.parametrize("name", ["{n}/Travel policy.txt", "Travel policy v{n}.txt", "Scan 00{n}.txt"])
@pytest.mark.parametrize("steps", [2, 8, 20])
def test_a_history_is_one_group_however_far_its_ends_are(drive, name, steps):
    files = {name.format(n=n): text for n, text in enumerate(history(steps), 1)}
    assert roles(drive, files) == ["superseded"] * (steps - 1) + ["current"]
    review = drive.result.review
    assert set(review.group) == {1} and set(review.advice) == {"archive old version"}
    assert review.evidence.str.contains("earlier|before").all() and review.differences.str.contains("only in").all()


def test_versions_have_a_relation_of_their_own_and_stay_out_of_similar_to(drive):
    first, *_, last = history(4)
    roles(drive, {"a v1.txt": first, "a v2.txt": last})
    assert drive.relations(drive.result) == {("a v1.txt", "a v2.txt"): "version"}
    assert not any(row["Similar to"] for row in drive.sheet("Similar to"))


def test_a_text_made_of_two_others_does_not_join_them(drive):
    roles(drive, {"leave.txt": prose(1), "fire.txt": prose(2), "both.txt": f"{prose(1)}\n{prose(2)}"})
    groups = drive.result.documents.set_index(drive.result.documents.document.map(drive.short)).group
    assert groups["both.txt"] == 1 and [groups["leave.txt"], groups["fire.txt"]].count(1) == 1


@pytest.mark.parametrize(
    "earlier, later",
    [
        ("checklist-1.0.txt", "checklist-1.2.txt"),
        ("checklist v9.txt", "checklist v10.txt"),
        ("Legacy/checklist.txt", "Current/checklist.txt"),
        ("1.0/checklist.txt", "2.0/checklist.txt"),
        ("checklist old.txt", "checklist.txt"),
        ("Finance 2026-12-31/checklist.txt", "Finance/checklist.txt"),
    ],
)
def test_a_label_or_a_retired_folder_outweighs_the_files_dates_and_decides_on_values(drive, earlier, later):
    files = {later: f"{POLICY}\nHotels: £140", earlier: f"{POLICY}\nHotels: £120"}
    assert roles(drive, files) == ["current", "superseded"]
    assert drive.result.review.differences[0] == "Hotels: £120 → £140"


@pytest.mark.parametrize(
    "old, new",
    [
        ("The claim is approved.", "The claim is rejected."),
        ("The claim is approved.", "The claim is rejected as incomplete."),
        ("The claim is approved.", "The claim is approved with conditions."),
        ("Result: pass", "Result: fail"),
        ("[x] Yes [ ] No", "[ ] Yes [x] No"),
        ("It ends on 3 March 2024 at noon.", "It ends on 9 June 2025 at noon."),
        ("Date: 3 March 2024", "Date: 9 June 2025"),
        ("Hotels: £120", "Hotels: £140"),
    ],
)
def test_values_alone_never_make_a_version(drive, old, new):
    found = roles(drive, {"a/Claim.txt": f"Claim\n{old}\n{BODY}", "b/Claim.txt": f"Claim\n{new}\n{BODY}"})
    assert found[0] in ("record", "unclear") and found[1] == "current"


@pytest.mark.parametrize(
    "one, other",
    [
        ("Consumer terms.txt", "Corporate terms.txt"),
        ("Terms.txt", "Terms Berlin.txt"),
        ("Contract 1001.txt", "Contract 1002.txt"),
        ("Minutes 2024-03-01.txt", "Minutes 2024-04-05.txt"),
        ("2023/Budget.txt", "2024/Budget.txt"),
        ("Claim 1041/Terms.txt", "Claim 1042/Terms.txt"),
        ("Rota 06.03.24.txt", "Rota 13.03.24.txt"),
        ("Week 1/Terms.txt", "Week 2/Terms.txt"),
        ("a/Contract.txt", "Archive/Contract.txt"),
        ("Templates/Terms.txt", "Sales/Terms.txt"),
        ("Alder/Terms.txt", "Birch/Terms.txt"),
    ],
)
def test_two_documents_on_one_form_are_both_kept(drive, one, other):
    texts = (f"Acme\nFor {party}.\n{BODY}\n{prose(party, 24)}" for party in ("Alder", "Birch"))
    assert sorted(roles(drive, dict(zip((one, other), texts, strict=True)))) == ["current", "record"]
    assert drive.result.summary["open_rows"] == 0


@pytest.mark.parametrize("count", [3, 6, 60])
@pytest.mark.parametrize("name", ["{n}/Policy.txt", "scan{n}.txt"])
def test_variants_of_one_policy_are_a_series(drive, count, name):
    files = {name.format(n=n): POLICY + f"\n{prose(n, 36)}" * bool(n) for n in range(count + 1)}
    assert sorted(roles(drive, files)) == ["current"] + ["record"] * count
    assert drive.result.summary["groups"] == 1
    if count == 6:
        assert list(drive.result.pairs.relation) == ["same-form"] * 21
        seventh = drive.home / "new.txt"
        seventh.write_text(f"{POLICY}\n{prose(7, 36)}")
        assert len(dedup.check(seventh)) == 7


def test_variants_that_each_replace_another_paragraph_are_a_series(drive):
    body = [prose(n, 48) for n in range(9)]
    files = {f"{n}/Policy.txt": "\n".join(["Policy", *body[:n], prose(n + 10, 48), *body[n + 1 :]]) for n in (1, 4, 7)}
    assert roles(drive, files) == ["record", "record", "current"]


def test_a_template_makes_no_match(drive):
    for n in range(6):
        for kind in ("nda", "lease"):
            drive.put(f"{kind} {n}.txt", f"{prose(f'address {n}', 24)}\n{prose(kind, 600)}")
    result = drive.scan()
    assert all(a[:3] == b[:3] for a, b in drive.relations(result)) and result.summary["groups"] == 2


def test_a_chapter_is_found_in_every_manual_and_each_pair_has_one_row(drive):
    manuals = {f"manual {n}.txt": f"{prose(n, 600)}\n{BODY}\n{prose(n + 9, 600)}" for n in range(7)}
    assert roles(drive, manuals | {"chapter.txt": BODY}) == ["current"] * 7 + ["part"]
    assert list(drive.result.pairs.share_of_b) == [1] * 7 and len(drive.result.review) == 1


@pytest.mark.parametrize(
    "files, expected",
    [
        ({"Policy.docx": POLICY, "Policy.pdf": POLICY, "web/Policy.pdf": POLICY}, "current export copy"),
        ({"Policy.pdf": POLICY, "Policy.docx": EDITED}, "stale-export current"),
        (
            {"Policy v1.docx": POLICY, "Policy v1.pdf": POLICY, "Policy v2.docx": EDITED},
            "superseded superseded current",
        ),
        ({"Policy v1.docx": POLICY, "Policy v2.pdf": EDITED}, "export current"),
        ({"Policy 2020.pdf": EDITED, "Policy.pdf": POLICY}, "superseded current"),
        ({"Policy.docx": POLICY, "Policy draft.docx": EDITED}, "current draft"),
        ({"Policy draft.docx": POLICY, "Policy.docx": EDITED}, "superseded current"),
        ({"Policy.docx": POLICY, "Users/kim/Policy.docx": EDITED}, "current diverged"),
        ({"Policy v2.txt": POLICY, "Old/Policy v3.txt": EDITED}, "current unclear"),
        ({"Policy signed.pdf": POLICY, "Policy.docx": EDITED}, "record current"),
        ({"Claim.docx": f"{POLICY}\nIt is approved.", "Claim.pdf": f"{POLICY}\nIt is rejected."}, "current unclear"),
        ({"Policy v2.txt": POLICY, "Policy v3.txt": EDITED.replace("\n", "\nStatus: Draft\n", 1)}, "current draft"),
        ({"Policy v2.txt": POLICY, "For approval/Policy v3.txt": EDITED}, "current draft"),
        ({"Official/Policy.txt": POLICY, "Sales/Policy.txt": EDITED}, "current unclear"),
        ({"Policy.txt": f"{POLICY}\n{prose(1, 360)}", "New staff/Policy.txt": POLICY}, "unclear current"),
        ({"Ann/Appraisal.txt": EDITED, "Bo/Appraisal.txt": f"{POLICY}\n{prose(1, 36)}"}, "unclear current"),
        ({"Policy.docx": POLICY, "Scans/Policy.pdf": POLICY.replace(" the ", " thc ", 1)}, "current unclear"),
        ({"Policy.docx": POLICY, "Policy.odt": EDITED}, "current unclear"),
        ({"Policy.rtf": POLICY, "Policy.docx": EDITED}, "superseded current"),
        ({"Official/Policy.txt": POLICY, "Team/Policy.txt": POLICY}, "current copy"),
        ({"Policy.ods": POLICY, "Policy.txt": POLICY}, "current export"),
        ({"a/README.txt": POLICY, "b/README.txt": POLICY}, "part current"),
        ({"Policy.txt": POLICY, "Old/Policy.txt": POLICY, "Old/guide.md": b"[Policy](Policy.txt)"}, "current part"),
    ],
)
def test_roles(drive, files, expected):
    assert roles(drive, files)[: len(expected.split())] == expected.split()


def test_a_date_that_many_files_share_says_nothing(drive):
    for n in range(6):
        drive.put(f"other {n}.txt", prose(n), "2026-11-14")
    drive.put("a/Policy.txt", POLICY, "2026-11-14")
    drive.put("b/Policy.txt", EDITED, "2020-01-01")
    assert list(drive.scan().review.role) == ["unclear"]


@pytest.mark.parametrize(
    "live, dead",
    [("Departments/Legal/Contracts", "Backup of Contracts"), ("Finance", "Finance 2026-12-31"), ("Sales", "Sales B")],
)
def test_a_copied_folder_has_one_live_side(drive, live, dead):
    for n in range(6):
        for folder, year in ((live, 2020 + n % 2), (dead, 2021 - n % 2)):
            drive.put(f"{folder}/{'sub/' * (n > 3)}file {n}.txt", prose(n), f"{year}-0{n + 1}-01")
    assert all(keeper.startswith(f"{live}/") for keeper, _ in drive.advice(drive.scan()).values())


def test_a_copy_of_a_record_stands_against_that_record(drive):
    files = {f"Lease {name}.txt": f"Lease\nWith {name}.\n{BODY}" for name in ("Alder", "Birch")}
    roles(drive, {"Old/Lease Alder.txt": files["Lease Alder.txt"]} | files)
    assert drive.advice(drive.result)["Old/Lease Alder.txt"] == ("Lease Alder.txt", "remove exact copy")


def test_live_documents_that_contradict_each_other_come_first(drive):
    files = {"big.txt": prose(1, 3000), "big copy.txt": prose(1, 3000), "Guide.docx": prose(2), "Guide.pdf": prose(2)}
    roles(drive, files | {"a/Rates.txt": f"{BODY}\nHotels: £120", "b/Rates.txt": f"{BODY}\nHotels: £140"})
    assert list(drive.result.review.role) == ["unclear", "copy", "export"]
    assert drive.result.summary["open_rows"] == 2


def test_check_and_compare_judge_as_a_scan_does(drive):
    first, second, _, last = history(4)
    roles(drive, {"Policy v2.txt": second, "Policy v4.txt": last})
    old = drive.home / "Policy v1.txt"
    old.write_text(first)
    assert sorted(it.partition(":")[0] for it in dedup.check(old).judgement) == [
        "an earlier version of Policy v2.txt",
        "an earlier version of Policy v4.txt",
    ]
    compared = dedup.compare(old, drive.root / "Policy v4.txt")
    assert compared.relation == "version" and compared.judgement.startswith("a later version of Policy v1.txt")


def random_drive(rng):
    """Yield each file's name, text and year, and what it is needed for. Files of one need stand for each other."""
    for number in range(rng.randint(1, 3)):
        title, lines = f"Subject {'XYZ'[number] * 3}", sentences(rng.random(), rng.randint(20, 50))
        if rng.random() < 0.5:
            for party in rng.sample(["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan"], rng.randint(2, 7)):
                own = [f"For {party}, at {rng.randrange(999)} a month.", *sentences(party, rng.choice([0, 2]))]
                for folder in rng.sample(["Sales", "Old", "Users/kim"], rng.randint(1, 2)):
                    name = f"{folder}/{title} {party}.{rng.choice(['txt', 'docx', 'pdf'])}"
                    yield name, "\n".join([title, *own, *lines]), rng.randint(2000, 2020), (title, party)
            continue
        naming, count = rng.choice(["{}", "{} v{}", "Scan {2}"]), rng.randint(1, 6)
        for version in range(1, count + 1):
            lines.insert(rng.randrange(len(lines)), sentences(rng.random(), 1)[0])
            for ending in rng.sample(["txt", "docx", "pdf"], rng.randint(1, 2)):
                name = f"Team {version}{number}/{naming.format(title, version, rng.randrange(999))}.{ending}"
                yield name, "\n".join([title, *lines]), 2000 + version, (title, "current") if version == count else None
                if ending == "docx":
                    yield name, None, 0, (title, "editable")


@pytest.mark.parametrize("seed", range(25))
def test_accepting_all_advice_keeps_what_is_needed_and_more_files_part_no_pair(drive, seed):
    rng = random.Random(seed)
    files = list(random_drive(rng))
    written = [it for it in files if it[1]]
    rng.shuffle(written)
    together = set()
    for part in (written[::2], written[1::2]):
        for name, text, year, _ in part:
            drive.put(name, text, f"{year}-01-01")
        result = drive.scan()
        groups = dict(zip(result.documents.document, result.documents.group, strict=True))
        together |= {
            (it.a, it.b) for it in result.pairs.itertuples() if it.relation != "contains" and it.similarity >= 0.9
        }
        assert all(groups[a] == groups[b] for a, b in together)

    advice = drive.advice(result)
    gone = {name for name, (_, it) in advice.items() if it in ("remove exact copy", "archive old version")}
    assert {need for *_, need in files if need} == {need for name, *_, need in files if need and name not in gone}
    assert gone.isdisjoint(keeper for keeper, _ in advice.values())


def test_the_pairs_inside_a_crowd_are_in_one_group_whatever_its_hub(drive):
    lines = prose("letter", 300).split("\n")
    shuffled = "\n".join([*lines[12:], *lines[:12], prose("more", 48)])
    files = {f"odd {n}.txt": f"{shuffled}\n{prose(n, 12)}" for n in range(6)}
    roles(drive, files | {f"letter {n}.txt": letter(n) for n in range(60)})
    assert drive.result.documents.group.tolist() == [1] * 66


def test_a_few_copied_files_do_not_count_against_the_rest_of_their_folder(drive):
    files = {f"{folder}/file {n}.txt": prose(n) for folder in ("Policies", "Approved") for n in range(2)}
    assert roles(drive, files | {"Team/Policy v1.txt": POLICY, "Policies/Policy v3.txt": EDITED})[-2] == "superseded"


def test_compare_sees_a_retired_folder(drive):
    old, live = drive.put("Old/Policy.txt", POLICY, "2024-01-01"), drive.put("Policy.txt", EDITED, "2020-01-01")
    assert dedup.compare(live, old).judgement.startswith("an earlier version of Policy.txt")


def test_the_date_that_a_library_writes_into_every_file_says_nothing(drive):
    for folder, text, year in (("a", POLICY, 2020), ("b", EDITED, 2022)):
        word, saved = docx.Document(), io.BytesIO()
        for line in text.split("\n"):
            word.add_paragraph(line)
        word.save(saved)
        drive.put(f"{folder}/Policy.docx", saved.getvalue(), f"{year}-01-01")
    assert drive.advice(drive.scan()) == {"a/Policy.docx": ("b/Policy.docx", "archive old version")}


def test_among_copies_the_keeper_so_far_stays(drive):
    assert roles(drive, {"b/Policy.docx": POLICY, "a/Policy.docx": POLICY}) == ["copy", "current"]
    drive.put("b/Policy.pdf", POLICY)
    assert drive.advice(drive.scan())["b/Policy.docx"] == ("a/Policy.docx", "remove exact copy")
