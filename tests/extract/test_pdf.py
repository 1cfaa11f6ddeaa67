import io

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from dedup.extract import extract
from dedup.settings import ReadSettings
from tests.extract.builders import BUILDERS, pdf_of_lines
from tests.extract.outcomes import content, paragraphs, refusal


def body(name, top=90):
    return [
        (f"Rule {name}{letter} says that claims must reach us within thirty days.", 72, top + 28 * row, 10)
        for row, letter in enumerate("abc")
    ]


def texts(*pages):
    return [text for page in pages for text, *_ in page]


def block(*rows):
    return [(text, 72, 200 + 12 * row, 10) for row, text in enumerate(rows)]


def drawn(draw, **options):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, **options)
    draw(canvas)
    canvas.save()
    return buffer.getvalue()


def test_wrapped_lines_join_and_short_lines_end_their_paragraph():
    rows = ["Claims must reach the finance team in thirty", "days.", "They are paid with the next salary."]
    assert paragraphs(pdf_of_lines([block(*rows)])) == [" ".join(rows[:2]), rows[2]]


@pytest.mark.parametrize(
    ("rows", "word"),
    [
        (("Keep every docu-", "ment that you get"), "document"),
        (("A well-known rule is a well-", "known rule"), "a well-known rule"),
        (("It is an Anglo-", "Saxon rule"), "Anglo-Saxon"),
        (("Send it by e-", "mail to us"), "e-mail"),
        (("Both pre-", "and post-war"), "pre- and"),
        (("The infrastructure is an infra-", "structure with structure"), "an infrastructure"),
    ],
)
def test_a_typesetters_hyphen_goes_and_the_writers_stays(rows, word):
    assert word in content(pdf_of_lines([block(*rows)])).text


def test_a_word_processor_breaks_at_hyphens_that_were_there():
    def draw(canvas):
        canvas.setProducer("Microsoft® Word for Microsoft 365")
        canvas.drawString(72, 600, "We are data-")
        canvas.drawString(72, 586, "driven here")

    assert paragraphs(drawn(draw)) == ["We are data-driven here"]


def test_a_word_is_rejoined_across_a_page_number():
    pages = [[*body("x"), ("Keep every docu-", 72, 760, 10), ("1", 300, 800, 10)], [("ment you get.", 72, 90, 10)]]
    assert paragraphs(pdf_of_lines(pages))[-1] == "Keep every document you get."


@pytest.mark.parametrize("footer", ["{}", "- {} -", "Seite {} von 3", "Handbook 2024, sheet {}", "Confidential"])
def test_running_headers_and_footers_are_dropped(footer):
    bodies = [body(name) for name in "xyz"]
    pages = [[("Acme", 72, 45, 10), *lines, (footer.format(at), 72, 790, 10)] for at, lines in enumerate(bodies, 1)]
    assert paragraphs(pdf_of_lines(pages)) == texts(*bodies)


def test_a_header_that_names_the_chapter_is_known_by_its_page_number():
    bodies = [body(name) for name in "wxyz"]
    pages = [[(f"Chapter {'ABCD'[at]} {at + 7}", 72, 64, 10), *lines] for at, lines in enumerate(bodies)]
    assert paragraphs(pdf_of_lines(pages)) == texts(*bodies)


def test_a_single_page_loses_small_type_in_its_margins_but_not_its_footnote():
    kept = [*body("x"), ("1 Unless agreed otherwise.", 72, 780, 8)]
    assert paragraphs(pdf_of_lines([[("Acme", 72, 42, 8), *kept, ("Registered in Leeds", 72, 810, 8)]])) == texts(kept)


def test_narrow_margins_keep_their_footnote():
    lines = [(text, 36, top, size) for text, _, top, size in [*body("x"), ("1 Unless agreed otherwise.", 0, 803, 8)]]
    assert paragraphs(pdf_of_lines([lines])) == texts(lines)


def test_a_figure_low_on_the_page_is_no_page_number():
    assert paragraphs(pdf_of_lines([[*body("x"), ("250", 72, 740, 10)]]))[-1] == "250"


@pytest.mark.parametrize(
    "catalog", ["/AcroForm<</XFA[]>>/NeedsRendering true", "/Collection<<>>/Names<</EmbeddedFiles<</Names[(a)<<>>]>>>>"]
)
def test_a_page_that_only_asks_for_adobe_reader_is_not_the_text(catalog):
    assert refusal(pdf_of_lines([block("Please wait...")], catalog=catalog)).status == "unsupported"


def test_lines_tagged_as_artifacts_are_dropped():
    data = pdf_of_lines([[("Acme", 72, 70, 14), *body("x")]], catalog="/MarkInfo<</Marked true>>", artifacts=["Acme"])
    assert paragraphs(data) == texts(body("x"))


def test_a_title_that_equals_the_header_stays():
    bodies = [[("Travel", 72, 90, 16), *body("x", top=130)], body("y"), body("z")]
    assert paragraphs(pdf_of_lines([[("Travel", 72, 42, 8), *lines] for lines in bodies])) == texts(*bodies)


@pytest.mark.parametrize("top", [45, 90])
def test_repeated_table_rows_stay(top):
    pages = [[("Widget 12", 72, row, 10) for row in range(top, 810, 22)]] * 3
    assert content(pdf_of_lines(pages)).text.split() == " ".join(texts(*pages)).split()


def test_pages_that_share_a_form_keep_it():
    form = [("Leave request", 72, 80, 10), ("Name of the employee:", 72, 120, 10)]
    pages = [[*form, *body(name, top=160), ("Signature:", 72, 690, 10), ("Date:", 72, 730, 10)] for name in "xyz"]
    assert paragraphs(pdf_of_lines(pages)) == texts(*pages)


def test_headers_are_found_on_a_turned_page():
    def draw(canvas):
        canvas.setPageRotation(90)
        canvas.translate(842, 0)
        canvas.rotate(90)
        canvas.setFontSize(8)
        canvas.drawString(72, 805, "Acme")
        canvas.setFontSize(12)
        canvas.drawString(72, 400, "The text of a turned page")

    assert paragraphs(drawn(draw)) == ["The text of a turned page"]


def test_a_form_value_follows_its_label():
    def draw(canvas):
        canvas.drawString(72, 600, "Name:")
        canvas.drawString(72, 500, "Town:")
        canvas.acroForm.textfield(name="name", value="Alice", x=150, y=592, height=20)
        canvas.showPage()

    assert content(drawn(draw)).text.split() == ["Name:", "Alice", "Town:"]


def test_words_whose_letters_are_set_wide_apart_stay_whole():
    sentence = "Claims must reach the finance team within thirty days"

    def draw(canvas):
        left = 72
        for letter in sentence:
            canvas.drawString(left, 500, letter)
            left += canvas.stringWidth(letter) + 3

    assert paragraphs(drawn(draw)) == [sentence]


def test_only_a_password_to_open_keeps_a_file_from_being_read():
    def locked(password):
        return drawn(
            lambda canvas: canvas.drawString(72, 500, "Text"), encrypt=StandardEncryption(password, "owner", canCopy=0)
        )

    assert paragraphs(locked("")) == ["Text"]
    assert refusal(locked("secret")).status == "encrypted"


def test_properties_comments_and_pictures_are_reported():
    def described(colour):
        def draw(canvas):
            canvas.setTitle("Leave")
            canvas.drawString(72, 500, "Text")
            canvas.textAnnotation("A remark", Rect=(0, 0, 20, 20))
            canvas.drawImage(ImageReader(Image.new("RGB", (4, 4), colour)), 0, 0)

        return content(drawn(draw, invariant=True))

    red = described("red")
    assert (red.text, red.title, red.dated, red.traits.comments) == ("Text", "Leave", 946684800, True)
    assert red.traits == described("red").traits != described("blue").traits


@pytest.mark.parametrize(("value", "signed"), [("/V<</Contents<abcd>>>", True), ("", False)])
def test_a_signature_counts_once_it_is_given(value, signed):
    traits = content(pdf_of_lines([body("x")], catalog=f"/AcroForm<</Fields[<</FT/Sig/T(s){value}>>]>>")).traits
    assert bool(traits and traits.signature) == signed


def test_a_scanners_stamp_is_not_the_text_of_a_scan():
    def draw(canvas):
        for _ in range(3):
            canvas.drawImage(ImageReader(Image.new("L", (4, 4))), 0, 0, 595, 842)
            canvas.drawString(72, 20, "Scanned with the office copier")
            canvas.showPage()

    error = refusal(drawn(draw))
    assert (error.status, "--ocr" in error.detail) == ("no-text", True)


def test_a_paragraph_that_ends_in_a_hyphen_is_not_joined_to_the_next():
    long = "The call fails where the handle has been closed by another thread before it returns. " * 3
    written = [long.strip(), "-or-", "If the handle is missing, nothing happens."]
    assert extract(BUILDERS["pdf"](written), ReadSettings()).text.split("\n") == written
