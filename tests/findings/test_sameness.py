"""Two files are the same only if a reader would say so, and a re-save or an export changes nothing."""

import io
import random
import re
import shutil
import subprocess
import zipfile

import pytest

from dedup.findings.descriptions import describe_difference
from dedup.findings.differences import difference
from dedup.findings.printouts import Printout
from dedup.text.features import features_of
from dedup.text.word_sets import packed_words
from tests.extract.builders import presentation, shape, slide, zipped
from tests.extract.office_documents import MAKERS, features, links, made
from tests.extract.outcomes import content
from tests.findings.facts import differs_in_facts
from tests.prose import prose, sentences

FALSE_DIFFERENCE = re.compile(r"differs?:|only in|added|removed|another column")


def some_features(format, rng):
    return {name for name in features(format) if rng.random() < 0.5}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("format", MAKERS)
def test_one_visible_change_is_never_the_same_and_never_advised_away(drive, format, seed):
    rng = random.Random(f"{format} {seed}")
    for name in features(format):
        lines, others = sentences(f"{name} {seed}", 60), some_features(format, rng) - {name}
        first, second = rng.sample([others, others | {name}], 2)
        drive.put(f"{name}/a.{format}", made(format, lines, first))
        drive.put(f"{name}/b.{format}", made(format, lines, second), date="2020-01-01")
    review = drive.scan(match={"boilerplate_documents": 1000}).review
    rows = {drive.short(it.document).partition("/")[0]: it for it in review.itertuples()}
    assert rows.keys() == set(features(format))
    taken_for_the_same = [name for name, it in rows.items() if it.advice != "check the differences"]
    unexplained = [name for name, it in rows.items() if re.fullmatch(r"same [^;]*(; only punct.*)?", it.differences)]
    assert (taken_for_the_same, unexplained) == ([], [])


@pytest.mark.parametrize(
    "feature, said",
    [
        ("chart", "same text; other charts"),
        ("link", "same text; links lead elsewhere"),
        ("embedded", "same text; other attached or embedded files"),
        ("watermark", "same text; other shapes, watermarks, fields or hidden content"),
        ("struck", 'It is "not" no longer struck out'),
        ("unit", "The laser gives: 5 MW → 5 mW"),
        ("power", "After: 10⁶ → 106 turns"),
    ],
)
def test_the_row_says_what_differs(drive, feature, said):
    drive.put("a.docx", made("docx", sentences(1, 40), set()))
    drive.put("b.docx", made("docx", sentences(1, 40), {feature}), date="2020-01-01")
    assert [(it.band, it.differences) for it in drive.scan().review.itertuples()] == [("duplicate", said)]


@pytest.mark.parametrize("format", MAKERS)
def test_harmless_parts_and_the_order_of_parts_do_not_count(drive, format):
    data = made(format, sentences(1, 30), some_features(format, random.Random(1)))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = sorted(archive.namelist(), key=lambda name: (name != "mimetype", name[::-1]))
        parts = {name: archive.read(name).replace(b"<w:p>", b'<w:p w:rsidR="00AB">') for name in names}
    harmless = (
        ["Thumbnails/thumbnail.png", "settings.xml"]
        if "od" in format
        else ["docProps/thumbnail.jpeg", "customXml/item1.xml"]
    )
    drive.put(f"a.{format}", data)
    drive.put(f"b.{format}", zipped(parts | dict.fromkeys(harmless, "<new/>")))
    assert list(drive.relations(drive.scan()).values()) == ["identical"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("ending", ["docx", "odt"])
def test_saving_with_libreoffice_changes_no_number_or_name(tmp_path, ending):
    rng = random.Random(ending)
    # An equation becomes an object in the other format, and is then among the extras.
    files = {
        f"{format}{at}.{format}": made(format, sentences(at, 5), some_features(format, rng))
        for format in ("docx", "odt")
        for at in range(3)
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    command = [
        "soffice",
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        ending,
    ]
    subprocess.run([*command, "--outdir", "saved", *files], cwd=tmp_path, check=True, capture_output=True, timeout=300)
    for name, data in files.items():
        saved = (tmp_path / "saved" / name).with_suffix(f".{ending}").read_bytes()
        found = difference(*(re.sub("Area.*", "", content(it).text) for it in (data, saved)))
        assert (name, found.numbers.examples, found.names.examples) == (name, (), ())


def test_notes_that_a_pdf_leaves_out_make_no_other_version(drive):
    related = links(("notes", "notesSlide", "../notesSlides/1.xml"))
    parts = {"ppt/slides/_rels/slide1.xml.rels": related, "ppt/notesSlides/1.xml": slide(shape(prose(2, 900)))}
    drive.put("talk.pptx", presentation(["".join(map(shape, sentences(1, 10)))], parts))
    drive.put("talk.pdf", prose(1, 120), date="2020-01-01")
    (row,) = drive.scan().review.itertuples()
    said = "same words; only the other has speaker notes or hidden slides"
    assert (row.band, row.advice, row.differences) == ("duplicate", "keep both", said)


def clauses(lines, label):
    return "\n".join(f"{label.format(at)} {line}" for at, line in enumerate(lines, 1))


@pytest.mark.parametrize("label", ["{}.", "4.{}", "Article {}", "({})", "§ {}", "{}"])
@pytest.mark.parametrize("place", [0, 7, 19])
def test_a_new_clause_changes_no_later_number(label, place):
    lines = sentences(1, 20)
    found = difference(
        clauses(lines, label), clauses([*lines[:place], "Pets may come along on Fridays.", *lines[place:]], label)
    )
    assert (found.only_in_b.count, found.numbers.count, found.names.count) == (1, 0, 0)


def test_a_new_footnote_changes_no_later_number():
    def text(marked):
        marks = dict(zip(marked, "¹²³⁴", strict=False))
        body = (line[:-1] + marks.get(at, "") + "." for at, line in enumerate(sentences(1, 9)))
        return "\n".join([*body, *(f"{mark} {prose(f'note {at}', 12)}" for at, mark in marks.items())])

    found = difference(text([3, 5, 7]), text([1, 3, 5, 7]))
    assert (found.only_in_b.count, differs_in_facts(found)) == (1, False)


@pytest.mark.parametrize(
    "old, new",
    [
        ("1 apples\n2 pears\n3 plums", "2 apples\n3 pears\n4 plums"),
        ("1.5 mg in the morning", "2.5 mg in the morning\nAsk your doctor before you stop."),
        ("10 Days for staff\n11 Days for chiefs", "20 Days for staff\n21 Days for chiefs\nSee 2 colleagues."),
        ("1.1 mg for children\n1.2 mg for adults", "2.1 mg for children\n2.2 mg for adults\n2.3 mg at most"),
        ("Take 10² units.\n² See the annex.", "Take 10³ units.\n² See the annex.\n³ See the table."),
        ("The area is 5 m².", "The area is 5 m³."),
    ],
)
def test_a_quantity_is_not_taken_for_a_label(old, new):
    assert difference(old, new).numbers.count


def test_the_page_numbers_in_a_table_of_contents_are_no_facts():
    def text(*pages):
        titles = ["Scope", "Travel", "Leave", "Pay"]
        return "\n".join(
            [
                *(f"{title} {page}" for title, page in zip(titles, pages, strict=True)),
                *(f"{it}\n{prose(it, 24)}" for it in titles),
            ]
        )

    assert not differs_in_facts(difference(text(2, 2, 4, 7), text(2, 3, 5, 9)))


def laid_out(cells, lines, rng):
    """A PDF's text: the cells in any order, with headings again on each page, page numbers and bullets."""
    pages = [
        ["Item Owner State", *rng.sample(cells[at : at + 9], 9), str(at // 9 + 1)] for at in range(0, len(cells), 9)
    ]
    return "\n".join([*(f"o {line}" for line in lines[:3]), *(line for page in pages for line in page), *lines[3:]])


@pytest.mark.parametrize("seed", range(20))
def test_a_pdfs_layout_is_no_difference_and_hides_none(seed):
    rng, lines = random.Random(seed), sentences(seed, 8)
    cells = [" ".join(line.split()[1 : rng.randrange(2, 6)]) for line in sentences(f"cells {seed}", 27)]
    fee = "The fee is {} euros and the fine is {} euros in all cases."
    source = "\n".join([*lines[:3], "Item", "Owner", "State", *cells, *lines[3:], fee.format(40, 90)])
    same, swapped = (laid_out(cells, [*lines, fee.format(*amounts)], rng) for amounts in ((40, 90), (90, 40)))
    assert not FALSE_DIFFERENCE.search(describe_difference(difference(source, same, Printout(is_second=True))))
    assert (
        describe_difference(difference(swapped, source, Printout(is_second=False)))
        == "numbers differ: 90 → 40 [The fee is _ euros], "
        "40 → 90 […is 40 euros and the fine is _ euros]"
    )


def test_a_header_that_stays_in_a_pdfs_text_is_no_difference():
    printout = Printout(True, beside_source=packed_words(["Acme Ltd, staff handbook, page"]))
    found = difference(prose(1), f"Acme Ltd, staff handbook, page 1\n{prose(1)}\nAcme pays no overtime.", printout)
    assert found.only_in_b.examples == (("", "Acme pays no overtime."),)


def test_a_label_that_only_one_text_has_is_quoted_as_it_stands():
    said = describe_difference(difference(f"Handbook\n{prose(1, 60)}", f"Handbook, version 2\n{prose(1, 60)}"))
    assert said == "numbers differ: version 2 added [Handbook _]"


def test_a_sentence_that_is_struck_out_is_one_mark():
    said = describe_difference(
        difference("The tenant pays for all.\nSign here.", "~~The tenant pays for all.~~\nSign here.")
    )
    assert said == "marks differ: The tenant pays for all → ~~The tenant pays for all~~"


@pytest.mark.parametrize(
    "old, new",
    [
        ("EUR 500", "-EUR 500"),
        ("$ 500", "- $ 500"),
        ("USD 500", "(USD 500)"),
        (".5 g", "5 g"),
        ("5'", '5"'),
        ("a != b", "a = b"),
        ("(mW)", "(MW)"),
    ],
)
def test_signs_and_symbols_are_facts(old, new):
    texts = [f"We note {it} here." for it in (old, new)]
    assert differs_in_facts(difference(*texts)) and len({features_of(text).text_hash for text in texts}) == 2


@pytest.mark.parametrize(
    "source, printed",
    [
        ("Dogs are not allowed.\nCats are allowed.", "Dogs are allowed.\nCats are not allowed."),
        ("Alice pays Robert each month.", "Robert pays Alice each month."),
        ("☒ Approved\n☐ Rejected", "☐ Approved\n☒ Rejected"),
        ("Deposit\n500\nRent\n900", "Deposit 900\nRent 500"),
        ("The deposit is 500.\nThe monthly rent is 900.", "The deposit is 900.\nThe monthly rent is 500."),
        ("Pay within days, for months in all.", "Pay within 30 days, for 31 months in all."),
        ("Quantity\nPrice", "Quantity\n25\nPrice"),
        ("Ann\n5\nBob\n7", "Ann 5\nBob 7\nAnn 9"),
        ("You may ~~not~~ enter.", "You may not enter."),
    ],
)
def test_a_changed_fact_is_not_put_down_to_layout(source, printed):
    texts = (f"{prose(1, 24)}\n{it}\n{prose(2, 24)}" for it in (source, printed))
    found = difference(*texts, Printout(is_second=True))
    assert differs_in_facts(found) or found.only_in_b.count


def test_only_lines_of_bare_numbers_are_taken_for_a_charts_axes():
    found = difference("Sales\nTotal due", "Sales\n0 50 100\nTotal due 5000", Printout(is_second=True, has_charts=True))
    assert found.numbers.examples == (("", "5000"),)
