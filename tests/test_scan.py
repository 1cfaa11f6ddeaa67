"""A first scan, from files to findings."""

import os
import stat
import sys

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

import dedup
from tests.extract.builders import BUILDERS
from tests.languages import NOTICES
from tests.outside import multilingual_prose, needs_prose
from tests.prose import letter, prose, sentences
from tests.sources.builders import confluence_xml, zipped

DISCLAIMER = prose("disclaimer", 420)


def test_each_relation(drive):
    prices = "\n".join(f"{line.split()[1]} costs {{}} or {{}}" for line in sentences("prices", 30))
    files = {
        "bytes-a.docx": prose(1),
        "bytes-b.docx": prose(1),
        "text-a.pdf": prose(2),
        "text-b.html": prose(2).upper(),
        "number-a.txt": prose(3) + " It takes 12 days.",
        "number-b.txt": prose(3) + " It takes 15 days.",
        "step-a.txt": prose(4),
        "step-b.txt": f"{prose(4)}\n{prose('step', 36)}",
        "prices-a.txt": prices.format(*range(60)),
        "prices-b.txt": prices.format(*range(100, 160)),
        "chapter.txt": prose(5),
        "manual.txt": f"{prose(6, 600)}\n{prose(5)}\n{prose(7, 600)}",
    }
    for name, text in files.items():
        drive.put(name, text)
    result = drive.scan()
    assert drive.relations(result) == {
        ("bytes-a.docx", "bytes-b.docx"): "identical",
        ("text-a.pdf", "text-b.html"): "identical",
        ("number-a.txt", "number-b.txt"): "duplicate",
        ("step-a.txt", "step-b.txt"): "similar",
        ("prices-a.txt", "prices-b.txt"): "same-form",
        ("chapter.txt", "manual.txt"): "contains",
    }
    pairs = result.pairs.set_index("relation")
    assert pairs.similarity["duplicate"] == 0.9999
    assert drive.short(pairs.a["contains"]) == "manual.txt"
    assert "100% of this copy is in the other, where it makes up 20%: words 601 to 900" in pairs.differences["contains"]
    assert result.summary["groups"] == 5


def test_short_and_unreadable_files_match_only_by_their_bytes(drive):
    nineteen = " ".join(prose(1).split()[:19])
    files = {"a.txt": nineteen, "b.txt": nineteen, "c.docx": nineteen, "twenty.txt": f"{nineteen} more"}
    files |= {"x.docx": b"PK\x03\x04 broken", "y.docx": b"PK\x03\x04 broken", "empty.txt": b"", "void.txt": b""}
    for name, content in files.items():
        drive.put(name, content)
    result = drive.scan()
    assert drive.relations(result) == {("a.txt", "b.txt"): "identical", ("x.docx", "y.docx"): "identical"}
    statuses = drive.statuses(result)
    assert [statuses[it] for it in ("a.txt", "twenty.txt", "x.docx", "void.txt")] == [
        "too-short",
        "ok",
        "corrupt",
        "no-text",
    ]
    assert [result.summary[it] for it in ("found", "compared", "not_compared")] == [8, 1, 7]


@pytest.mark.parametrize("text", [None, "the of and to in " * 5, "12 " * 30])
def test_a_corpus_with_nothing_to_weigh(drive, text):
    if text:
        drive.put("only.txt", text)
    result = drive.scan()
    assert result.pairs.empty and result.summary["found"] == bool(text) and drive.report.exists()


def one_group_per_text(drive, texts):
    for name, paragraphs in texts.items():
        for format, build in BUILDERS.items():
            drive.put(f"{name}/saved-as-{format}", build(paragraphs))
    documents = drive.scan().documents
    groups = documents.groupby(documents.document.map(os.path.dirname)).group.agg(set)
    assert documents.group.notna().all() and sorted(map(len, groups)) == [1] * len(texts)
    assert documents.group.nunique() == len(texts)


def test_one_text_in_every_format_forms_one_group(drive):
    one_group_per_text(drive, {"en": [" ".join(sentences(n, 5)) for n in range(6)]})


def test_a_notice_in_any_script_forms_one_group(drive):
    one_group_per_text(drive, NOTICES)


@needs_prose
def test_in_other_languages_too(drive):
    rows = multilingual_prose()
    one_group_per_text(
        drive, {f"{row['lang']}-{at}": row["text"].split("\n\n") for at, row in enumerate(rows) if at % 50 == 0}
    )


def test_the_users_own_stopwords_and_bands(drive):
    jargon = prose("jargon", 60)
    drive.put("a.txt", prose(1, 120))
    drive.put("b.txt", f"{jargon}\n{prose(1, 120)}")
    pair = ("a.txt", "b.txt")
    assert drive.relations(drive.scan()) == {pair: "contains"}
    assert drive.relations(drive.scan(similar=0.6)) == {pair: "similar"}
    assert drive.relations(drive.scan(stopwords=jargon.upper().split())) == {pair: "duplicate"}


def test_notes_under_one_disclaimer_are_a_series_that_needs_no_work(drive):
    for n in range(12):
        drive.put(f"note-{n}.txt", f"{prose(n, 36)}\n{DISCLAIMER}")
        drive.put(f"memo-{n}.txt", f"{prose('letterhead', 240)}\n{prose(n + 11, 36)}")
    result = drive.scan()
    assert set(result.pairs.relation) == {"same-form"} and set(result.review.role) == {"record"}
    assert [result.summary[it] for it in ("groups", "open_rows")] == [2, 0]
    assert result.review.differences.str.contains("only in this copy").all()
    assert not result.pairs.differences.str.contains("could not").any()
    (first, *_) = result.pairs.itertuples()
    assert first.similarity == dedup.compare(first.a, first.b).similarity


def test_a_disclaimer_under_different_texts_is_boilerplate(drive):
    for n in range(6):
        drive.put(f"note-{n}.txt", f"{prose(n, 1200)}\n{DISCLAIMER}")
    result = drive.scan()
    assert result.pairs.empty and result.passages.dropna().kind.tolist() == ["boilerplate"]


def test_text_that_the_user_names_is_ignored(drive):
    drive.put("a.txt", f"{prose(1, 36)}\n{DISCLAIMER}")
    drive.put("b.txt", f"{prose(2, 36)}\n{DISCLAIMER}")
    drive.put("c.txt", f"Strictly Confidential Acme Property\n{prose(1, 36)}")
    assert ("a.txt", "b.txt") in drive.relations(drive.scan())
    ignoring = drive.scan(ignore_text=[DISCLAIMER, "strictly confidential: ACME property"])
    assert drive.relations(ignoring) == {("a.txt", "c.txt"): "duplicate"}


def test_form_letters_are_one_group_and_no_boilerplate(drive):
    for n in range(120):
        drive.put(f"letter-{n}.txt", letter(n % 110))
    result = drive.scan()
    assert result.documents.group.tolist() == [1] * 120
    assert len(result.review) == 119 and len(result.pairs) < 130
    assert set(result.review.advice) == {"keep both", "remove exact copy"}


def test_over_fifty_exact_copies_are_listed_against_the_keeper(drive):
    for name in [*(f"copies/{n}.txt" for n in range(60)), "Master/a.txt"]:
        drive.put(name, prose(1))
        drive.put(name.replace(".txt", "-short.txt"), "A short note.")
    pairs = drive.scan(folders={"master": [drive.root / "Master"]}).pairs
    assert pairs.a.map(drive.short).value_counts().to_dict() == {"Master/a.txt": 60, "Master/a-short.txt": 60}


def test_a_warning_kept_in_several_places_is_a_passage(drive):
    warning = sentences("warning", 4)
    for n in range(4):
        drive.put(f"guide-{n}.txt", f"{prose(n, 120 * n + 120)}\n{' '.join(warning)}\n{prose(n + 10, 240)}")
    result = drive.scan()
    (passage,) = result.passages.dropna().itertuples()
    assert result.pairs.empty
    assert (passage.text, passage.words, passage.words_saved) == (" ".join(warning), 48, 144)
    assert result.passages.near_word.tolist() == pytest.approx([121, 241, 361, 481], abs=40)


def test_a_text_edited_throughout_is_still_found_inside_another_and_a_shared_half_is_not(drive):
    edited = " ".join("changed" if at % 20 == 19 else word for at, word in enumerate(prose(1, 600).split()))
    drive.put("manual.txt", f"{prose(2, 900)}\n{prose(1, 600)}")
    drive.put("edited.txt", edited)
    drive.put("most.txt", f"{prose(2, 492)}\n{prose(3, 108)}")
    drive.put("less.txt", f"{prose(2, 900)[-2500:]}\n{prose(4, 132)}")
    assert drive.relations(drive.scan()) == {
        ("edited.txt", "manual.txt"): "contains",
        ("manual.txt", "most.txt"): "contains",
    }


def test_across_reports_only_matches_between_sources(drive):
    for name, seed in {"wiki/a.html": 1, "share/a.docx": 1, "share/b.docx": 2, "share/c.docx": 2}.items():
        drive.put(name, prose(seed))
    result = drive.scan(drive.root / "wiki", drive.root / "share", across=True)
    assert drive.relations(result) == {("share/a.docx", "wiki/a.html"): "identical"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX modes, and names that are not UTF-8")
def test_sources_are_untouched_and_our_own_files_are_private_and_never_scanned(drive):
    paths = [
        drive.put(name, prose(1)) for name in ("caf\udce9.txt", "=SUM(A1).txt", "/".join(["long" * 20] * 4) + ".txt")
    ]
    before = [(path.stat().st_ctime_ns, path.read_bytes()) for path in paths]
    inside = {"out": drive.root / "out", "state": drive.root / "state", "export": "csv,json"}
    drive.scan(**inside)
    again = drive.scan(**inside)
    assert (again.summary["found"], again.summary["extracted"], len(again.pairs)) == (3, 0, 3)
    assert drive.fresh_scan().summary["found"] == 3
    assert before == [(path.stat().st_ctime_ns, path.read_bytes()) for path in paths]
    ours = [path for name in ("out", "state") for path in (inside[name], *inside[name].iterdir())]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in ours} == {0}


def test_a_folder_that_we_share_with_documents_still_has_them_scanned(drive):
    drive.put("team/a.txt", prose(1))
    drive.put("team/b.txt", prose(1))
    shared = dict.fromkeys(("out", "state", "publish"), drive.root / "team") | {"export": "csv,json,pdf"}
    assert [drive.scan(**shared).summary["found"] for _ in range(2)] == [2, 2]


def test_a_resent_invoice_is_found_in_a_crowd_of_invoices(drive):
    template = "\n".join(f"{line.split()[1]} costs {{}} or {{}}" for line in sentences("invoice", 30))
    for n in range(60):
        drive.put(f"{n}.txt", template.format(*range(100 * n, 100 * n + 60)))
    drive.put("resent.txt", template.format(*range(700, 760)) + " again")
    result = drive.scan()
    assert drive.relations(result)["7.txt", "resent.txt"] == "duplicate"
    assert result.summary["groups"] == 1 and len(result.pairs) <= 61


def test_a_crowd_is_still_whole_when_published_or_narrowed_to_matches_across_sources(drive):
    for n in range(60):
        drive.put(f"{'wiki' if n % 2 else 'share'}/{n}.txt", prose(1))
    across = drive.scan(drive.root / "wiki", drive.root / "share", across=True).pairs
    assert len({*across.a, *across.b}) == 60
    drive.put("hr/newest.txt", prose(1))
    result = drive.scan(publish="team", folders={it: [drive.root / "hr"] for it in ("restricted", "master")})
    assert len(drive.sheet("Review", result.summary["published"])) == 59


@pytest.mark.parametrize("original", [True, False], ids=["with the original", "without it"])
@pytest.mark.parametrize("words", [120, 240, 480, 960, 2_400])
def test_a_template_erases_no_match(drive, words, original):
    for n in range(12):
        drive.put(f"{n}.txt", prose("policy", words) + f"\n{prose(n, 24)}" * (n > 0 or not original))
    result = drive.scan()
    assert len(result.pairs) == 12 * 11 // 2 and result.documents.group.tolist() == [1] * 12


def test_two_short_letters_that_hold_each_other_say_what_differs(drive):
    for name in ("Ann Lee of Elm Road in York", "Bob Day of Oak Lane in Hull"):
        drive.put(f"{name}.txt", f"To {name}\n{prose(1, 72)}")
    (pair,) = drive.scan().pairs.itertuples()
    assert pair.relation == "contains" and pair.differences.startswith("names differ")


@pytest.mark.parametrize("format", ["docx", "pdf"])
def test_contracts_that_differ_only_in_the_page_header_are_to_be_checked(drive, format):
    for name in ("Ann Lee", "Bob Day"):
        path, header = drive.root / f"{name}.{format}", f"Employment contract of {name}"
        if format == "docx":
            word = docx.Document()
            word.sections[0].header.paragraphs[0].text = header
            word.add_paragraph(prose(1))
            word.save(path)
            continue
        canvas = Canvas(str(path))
        for page in range(3):
            canvas.drawString(70, 810, header)
            for at, line in enumerate(sentences(page, 20)):
                canvas.drawString(70, 740 - 15 * at, line)
            canvas.showPage()
        canvas.save()
    (row,) = drive.scan().review.itertuples()
    assert (row.differences, row.advice) == ("same text; other page headers or footers", "check the differences")


def test_a_wiki_may_have_the_address_of_any_program(drive):
    drive.put("wiki.zip", zipped(confluence_xml({id: (f"Page {id}", f"<p>{prose(1)}</p>") for id in (1, 2)})))
    assert len(drive.scan(wikis={"DOC": "notion://wiki.example"}).review) == 1
