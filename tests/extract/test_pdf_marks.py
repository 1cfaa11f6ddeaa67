"""What a PDF shows beside plain letters, and what must not change when it is saved again."""

import io
import random
import shutil
import zlib

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from tests.extract.builders import pdf_of_lines
from tests.extract.outcomes import content, paragraphs, refusal

SENTENCE = "Claims must reach the finance team within thirty days"


def page(draw, **options):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, **options)
    canvas.drawString(72, 700, SENTENCE)
    draw(canvas)
    canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def typeset(markup):
    def draw(canvas):
        paragraph = Paragraph(markup)
        paragraph.wrap(400, 100)
        paragraph.drawOn(canvas, 72, 500)

    return page(draw)


def written(operators, *, font="/BaseFont/Helvetica", annotations="", catalog="", stream=b"", keys=""):
    """A page of raw operators. /F is the font in question, /H is Helvetica, and object 5 is the stream."""
    fonts = f"/F<</Type/Font/Subtype/Type1{font}>>/H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    operators = f"BT /H 12 Tf 72 700 Td ({SENTENCE}) Tj ET {operators}"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<<{fonts}>>/XObject<</X 5 0 R>>>>"
        f"/Contents 4 0 R/Annots[{annotations}]>>",
        f"<</Length {len(operators)}>>\nstream\n{operators}\nendstream",
        f"<</Length {len(stream)}{keys}>>\nstream\n{stream.decode('latin-1')}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer\n<</Size 6/Root 1 0 R>>\n%%EOF\n".encode("latin-1")


def resaved(data, turn=0):
    buffer = io.BytesIO()
    with pypdfium2.PdfDocument(data) as document:
        for sheet in document:
            sheet.set_rotation(turn)
        document.save(buffer)
    return buffer.getvalue()


def seen(data):
    found = content(data)
    return found.text, found.traits


def table(column, shift=0):
    rows = [("Activity", 72, 200), ("Allowed", 250, 200), ("Forbidden", 350, 200), ("Smoking", 72, 220)]
    cells = [*rows, ("X", 265 + 100 * column, 220)]
    return pdf_of_lines([[(text, left + shift, top + shift, 10) for text, left, top in cells]])


def masked(side):
    picture = Image.new("RGBA", (4, 4))
    picture.putpixel((side, 0), (0, 0, 0, 255))
    return lambda canvas: canvas.drawImage(ImageReader(picture), 72, 300, mask="auto")


def annotated(entries, **options):
    return written("", annotations=f"<</Rect[72 400 200 420]{entries}>>", **options)


def attached(name, **options):
    return written("", catalog=f"/Names<</EmbeddedFiles<</Names[(a)<</F({name})/EF<</F 5 0 R>>>>]>>>>", **options)


def radio(canvas, side):
    for at in (0, 1):
        canvas.acroForm.radio(name="r", value=f"v{at}", selected=at == side, x=72 + 100 * at, y=497, size=12)
        canvas.drawString(90 + 100 * at, 500, ("Yes", "No")[at])


# Each makes two files, from 0 and 1, which differ in the text or in one kind of extras.
CHANGES = {
    "box": ("text", lambda side: page(lambda canvas: canvas.acroForm.checkbox(checked=bool(side), x=72, y=500))),
    "radio": ("text", lambda side: page(lambda canvas: radio(canvas, side))),
    "choice": ("text", lambda side: page(lambda canvas: canvas.acroForm.choice(value="ab"[side], options=["a", "b"]))),
    "loose field": ("text", lambda side: annotated(f"/Subtype/Widget/FT/Tx/V({side})")),
    "hidden field": ("other", lambda side: annotated(f"/Subtype/Widget/FT/Tx/F 2/V({side})")),
    "column": ("other", table),
    "link": ("links", lambda side: annotated(f"/Subtype/Link/A<</S/URI/URI(https://example.org/{side})>>")),
    "comment": ("remarks", lambda side: annotated(f"/Subtype/Text/Contents(Pay {side})")),
    "stamp": ("remarks", lambda side: annotated(f"/Subtype/Stamp/Name/{('Approved', 'Expired')[side]}")),
    "ink": ("remarks", lambda side: annotated(f"/Subtype/Ink/InkList[[72 400 90 41{side} 200 420]]")),
    "attachment": ("attachments", lambda side: attached("a.txt", stream=b"Pay %d" % side)),
    "pinned file": (
        "attachments",
        lambda side: annotated("/Subtype/FileAttachment/FS<</F(a)/EF<</F 5 0 R>>>>", stream=b"%d" % side),
    ),
    "script": (
        "other",
        lambda side: written("", catalog=f"/Names<</JavaScript<</Names[(a)<</S/JavaScript/JS({side})>>]>>>>"),
    ),
    "watermark": (
        "other",
        lambda side: written(
            f"/Artifact BMC BT /H 60 Tf .7 .7 -.7 .7 99 400 Tm (Draft {side}) Tj ET EMC",
            catalog="/MarkInfo<</Marked true>>",
        ),
    ),
    "beyond the page": ("other", lambda side: written(f"BT /H 12 Tf 700 400 Td (Pay {side}) Tj ET")),
    "red word": ("formatting", lambda side: written(f"{side} 0 0 rg BT /H 12 Tf 72 400 Td (Due) Tj ET")),
    "bar": ("other", lambda side: written(f"72 300 20 {50 + 9 * side} re f")),
    "colour": ("other", lambda side: written(f"{side} 0.5 0 rg 72 300 20 20 re f")),
    "curve": ("other", lambda side: written(f"72 300 m 90 350 l 110 3{side + 2}0 l 130 350 l 150 300 l S")),
    "drawn tick": ("other", lambda side: written(f"1 0 0 1 {99 * side} 0 cm 72 305 m 75 300 l 82 310 l S")),
    "white-out": ("other", lambda side: written("1 g 72 695 60 15 re f" * side)),
    "mask": ("pictures", lambda side: page(masked(side))),
    "filled bullet": (
        "other",
        lambda side: pdf_of_lines([[(f"{'●○'[side]} Yes", 72, 200, 10), (f"{'○●'[side]} No", 72, 220, 10)]]),
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_seen_and_a_new_save_is_none(name):
    kind, make = CHANGES[name]
    one, other = content(make(0)), content(make(1))
    if kind == "text":
        assert one.text != other.text
    else:
        assert one.text == other.text
        assert getattr(one.traits, kind, None) != getattr(other.traits, kind, None)
    assert seen(make(1)) == seen(resaved(make(1))) == seen(resaved(make(1), turn=90))


def test_a_table_with_other_margins_is_the_same():
    assert seen(table(1)) == seen(table(1, shift=23))


def test_a_box_stands_before_its_label():
    assert content(page(lambda canvas: radio(canvas, 1))).text.endswith("☐ Yes ☒ No")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Up to 10<super>6</super> cells in 106 dishes", "Up to 10⁶ cells in 106 dishes"),
        ("It is 5 m<super>2</super>, or 10<super>-3</super>.", "It is 5 m², or 10⁻³."),
        ("As agreed.<super>12,13</super> 14 more", "As agreed.¹²,¹³ 14 more"),
        ("<super>1</super> Unless agreed", "¹ Unless agreed"),
        ("The 1<super>st</super> H<sub>2</sub>O test", "The 1st H2O test"),
        ("You may <strike>not</strike> park", "You may ~~not~~ park"),
        ("You <strike>may <b>not</b> park</strike>", "You ~~may not park~~"),
        ("As agreed<super><u>2</u></super> here", "As agreed² here"),
        ("You may <u>not</u> park", "You may not park"),
        ('See <a href="https://www.example.org/a">example.org/a.</a>', "See example.org/a."),
    ],
)
def test_marks_are_spelled_in_the_text(markup, text):
    assert seen(typeset(markup)) == (f"{SENTENCE}\n{text}", None)


def test_a_reviewer_strikes_out_a_word():
    strike = "<</Subtype/StrikeOut/Rect[0 0 595 842]/QuadPoints[111 711 139 711 111 697 139 697]>>"
    assert content(written("", annotations=strike)).text == SENTENCE.replace("must", "~~must~~")


@pytest.mark.parametrize(
    ("font", "operators", "text"),
    [
        ("Symbol", r"/H 12 Tf (5 ) Tj /F 12 Tf (m\264) Tj", "5 \xb5×"),
        ("Wingdings", r"/F 12 Tf (\376) Tj /H 12 Tf ( Yes) Tj", "☑ Yes"),
        ("Wingdings", r"/F 12 Tf (\247) Tj /H 12 Tf ( Item) Tj", "Item"),
        ("Courier", "/F 12 Tf (o) Tj /H 12 Tf ( Item) Tj", "Item"),
        ("Courier", "/F 12 Tf (o gato) Tj", "o gato"),
    ],
)
def test_symbols_are_read_and_bullets_are_not(font, operators, text):
    encoding = "/Encoding/WinAnsiEncoding" if font == "Wingdings" else ""
    assert paragraphs(written(f"BT 72 500 Td {operators} ET", font=f"/BaseFont/{font}{encoding}"))[1] == text


def test_a_picture_is_the_same_however_it_is_packed():
    pixels = random.Random(1).randbytes(16)
    keys = "/Subtype/Image/Width 4/Height 4/BitsPerComponent 8/ColorSpace/DeviceGray"
    predicted = b"".join(b"\0" + pixels[row : row + 4] for row in range(0, 16, 4))
    packings = [
        (pixels, ""),
        (zlib.compress(pixels), "/Filter/FlateDecode"),
        (zlib.compress(predicted), "/Filter/FlateDecode/DecodeParms<</Predictor 15/Columns 4>>"),
    ]
    assert (
        len({content(written("/X Do", stream=data, keys=keys + more)).traits.pictures for data, more in packings}) == 1
    )
    assert seen(page(masked(0))) == seen(page(masked(0), encrypt=StandardEncryption("", "owner")))


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page_keeps_its_order(turn):
    data = pdf_of_lines([[(f"Rule {row} is short.", 72, 200 + 14 * row, 10) for row in range(5)]])
    assert seen(resaved(data, turn)) == seen(data)


def test_japanese_needs_no_font_in_the_file_and_its_columns_run_from_the_right():
    columns = ["春", "経費は三十日以内に", "申請してください"]
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3", isVertical=True))
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    canvas.setFont("HeiseiMin-W3", 12)
    for at, column in enumerate(columns):
        canvas.drawString(400 - 20 * at, 600, column)
    canvas.save()
    assert "".join(content(buffer.getvalue()).text.split()) == "".join(columns)


def test_the_letters_of_an_arabic_ligature_keep_their_order():
    cmap = b"begincmap 3 beginbfchar <61> <0633> <62> <06440627> <63> <0645> endbfchar endcmap"
    data = written("BT /F 12 Tf 72 500 Td (cba) Tj ET", font="/BaseFont/Helvetica/ToUnicode 5 0 R", stream=cmap)
    assert paragraphs(data)[1] == "سلام"


def test_a_soft_hyphen_that_is_drawn_is_a_hyphen():
    cmap = b"begincmap 1 beginbfchar <2d> <00ad> endbfchar endcmap"
    data = written("BT /F 12 Tf 72 500 Td (13-24) Tj ET", font="/BaseFont/Helvetica/ToUnicode 5 0 R", stream=cmap)
    assert paragraphs(data)[1] == "13-24"


def test_the_fields_of_a_page_without_text_keep_their_order_when_it_is_turned():
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    for at, value in enumerate(("Alice", "Leeds")):
        canvas.acroForm.textfield(name=value, value=value, x=72, y=500 - 90 * at)
    canvas.showPage()
    canvas.save()
    assert seen(resaved(buffer.getvalue(), turn=180)) == seen(buffer.getvalue())


def test_a_devanagari_word_is_not_split_at_its_signs():
    cmap = b"begincmap 4 beginbfchar <61> <0915> <62> <093e> <63> <092e> <20> <0020> endbfchar endcmap"
    operators = "BT /F 12 Tf 72 500 Td [(a) 667 (b) -111 (c abc)] TJ ET"
    assert paragraphs(written(operators, font="/BaseFont/Helvetica/ToUnicode 5 0 R", stream=cmap))[1] == "काम काम"


def test_a_letter_spaced_heading_is_read_as_words_and_a_row_of_letters_is_not():
    def spaced(text, gap):
        letters = f" -{gap} ".join(f"({letter})" for letter in text)
        return paragraphs(written(f"BT /H 12 Tf 72 500 Td [{letters}] TJ ET"))[1]

    assert spaced("Notice to masters", 300) == "Notice to masters"
    assert spaced("ABCDE", 3000) == "A B C D E"


def numbered(rows, step=1):
    lines = []
    for number, row in enumerate(rows, 1):
        lines += [(str(number), 40, 200 + 12 * number, 10)] * (number % step == 0) + [(row, 72, 200 + 12 * number, 10)]
    return lines


@pytest.mark.parametrize("step", [1, 5])
def test_line_numbers_in_the_margin_are_dropped(step):
    rows = [SENTENCE.lower()] * 16
    assert paragraphs(pdf_of_lines([numbered(rows, step)])) == [" ".join(rows)]


def test_the_numbers_of_a_list_stay():
    assert content(pdf_of_lines([numbered([SENTENCE] * 4)])).text.count(f"3 {SENTENCE}") == 1


def test_a_transcript_loses_the_numbers_that_every_page_has():
    pages = [numbered([f"Yes, {name}."] * 25) for name in ("Sir", "Madam")]
    assert not any(map(str.isdigit, content(pdf_of_lines(pages)).text))


def test_a_rights_managed_file_is_encrypted():
    assert refusal(attached("MicrosoftIRMServices Protected PDF.pdf")).status == "encrypted"


def gibberish():
    signs = zip(sorted(set(SENTENCE)), "!\"#$%&'*+;<=>?@^`|~¡¢£¤", strict=False)
    pairs = " ".join(f"<{ord(letter):02x}> <{ord(sign):04x}>" for letter, sign in signs)
    cmap = f"begincmap {len(set(SENTENCE))} beginbfchar {pairs} endbfchar endcmap".encode()
    operators = f"BT /F 14 Tf 20 TL 72 500 Td {f'({SENTENCE}) Tj T* ' * 4} ET"
    return written(operators, font="/BaseFont/Helvetica/ToUnicode 5 0 R", stream=cmap)


def test_gibberish_is_listed_with_a_remedy():
    error = refusal(gibberish())
    assert (error.status, "gibberish" in error.detail, "--ocr" in error.detail) == ("no-text", True, True)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_gibberish_is_read_by_ocr():
    assert content(gibberish(), ocr=True).text.count("finance team") == 5


def test_values_that_change_rows_only_by_their_places_are_seen():
    def owed(*heights):
        def draw(canvas):
            for left, height, text in zip((72, 72, 250, 250), heights, ("Ann", "Bob", "500", "900"), strict=True):
                canvas.drawString(left, height, text)

        return seen(page(draw))

    assert owed(520, 500, 520, 500) != owed(520, 500, 500, 520)
    assert owed(520, 500, 520, 500) == owed(430, 400, 430, 400)


@pytest.mark.parametrize("before", ["Staff are ", "Staff can"])
def test_invisible_words_stay_in_the_text_but_are_a_difference(before):
    shown, unseen = (
        written(f"BT /H 12 Tf 72 500 Td ({before}) Tj {mode} Tr (not) Tj 0 Tr ( paid) Tj ET") for mode in (0, 3)
    )
    assert seen(shown)[0] == seen(unseen)[0]
    assert seen(shown)[1] != seen(unseen)[1] == seen(resaved(unseen))[1]


@pytest.mark.parametrize(
    ("code", "width", "shown"), [(0x61, 630, "α"), (0x6D, 952, "○"), (0xFC, 828, "✓"), (0x6D, 700, "\uf06d")]
)
def test_the_font_that_open_symbol_replaces_is_known_by_its_widths(code, width, shown):
    font = f"/BaseFont/BAAAAA+OpenSymbol/Encoding/WinAnsiEncoding/FirstChar {code}/LastChar {code}/Widths[{width}]"
    data = written(f"BT /H 12 Tf 72 500 Td (Dose ) Tj /F 12 Tf <{code:x}> Tj ET", font=font)
    assert paragraphs(data)[-1] == f"Dose {shown}"


def test_the_boxes_that_libreoffice_draws_are_text():
    def draw(canvas):
        for left, label in ((72, "yes"), (130, "no")):
            canvas.rect(left, 499, 10, 10)
            if label == "yes":
                canvas.line(left, 499, left + 10, 509)
                canvas.line(left, 509, left + 10, 499)
            canvas.drawString(left + 14, 500, label)

    def exported(canvas):
        canvas.setProducer("LibreOffice 7.4")
        draw(canvas)

    assert paragraphs(page(exported))[-1] == "☒ yes ☐ no"
    assert paragraphs(page(draw))[-1] == "yes no"


PROSE = {
    "English": "The claims must reach the team within thirty days, and they are paid with the salary for that month",
    "German": "Die Anträge sind bis zum Ende des Monats bei der Kasse und werden dann mit dem Gehalt gezahlt",
}


def lines_of(text):
    line = f"<{text.encode('cp1252').hex()}> Tj T* "
    return written(f"BT /H 8 Tf 12 TL 20 500 Td {line * 8} ET")


@pytest.mark.parametrize("shift", [29, 31])
@pytest.mark.parametrize("language", PROSE)
def test_glyph_numbers_that_read_as_capitals_are_gibberish(language, shift):
    shifted = "".join(chr(ord(it) - shift) if "A" <= it <= "z" else it for it in PROSE[language])
    assert refusal(lines_of(shifted)).status == "no-text"


@pytest.mark.parametrize("seed", range(5))
def test_capitals_and_codes_are_not_gibberish(seed):
    chance = random.Random(seed)
    codes = " ".join("".join(chance.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123", k=3)) for _ in range(25))
    for text in (codes, *map(str.upper, PROSE.values())):
        assert text[:7] in content(lines_of(text)).text
