"""Limits, hostile XML, and damaged files."""

import io
import random
import zipfile

import pytest

from dedup.errors import UnreadableError
from dedup.extract import rtf
from dedup.extract.paragraphs import tidy
from tests.extract.builders import BUILDERS, word_package, word_part, workbook, zipped
from tests.extract.outcomes import content, refusal

TEXT = ["Travel", "Claims must reach the finance team within thirty days. " * 4, "Счёт 请求"]


@pytest.mark.parametrize("format", ["docx", "odt", "odp", "idml", "pptx", "xlsx", "ods", "epub"])
def test_packages_are_refused_past_their_limits(format):
    data = BUILDERS[format](["word " * 6000])
    for limit, setting in (({"unpacked_mb": 0.02}, "read.unpacked_mb"), ({"members": 1}, "read.members")):
        error = refusal(data, **limit)
        assert (error.status, setting in error.detail) == ("too-large", True)


def with_entities(declarations, text):
    body = word_part("document", f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>")
    return word_package("", {"word/document.xml": f"<!DOCTYPE d [{declarations}]>{body}"})


def test_external_entities_are_not_loaded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    assert content(with_entities(f'<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">', "Text&e;")).text == "Text"


def test_external_definitions_are_not_loaded(tmp_path):
    (tmp_path / "secret.dtd").write_text('<!ENTITY e "secret">')
    body = word_part("document", "<w:body><w:p><w:r><w:t>Text&e;</w:t></w:r></w:p></w:body>")
    doctype = f'<!DOCTYPE d SYSTEM "{(tmp_path / "secret.dtd").as_uri()}">'
    assert content(word_package("", {"word/document.xml": doctype + body})).text == "Text"


def test_a_stray_cell_in_the_far_corner_costs_nothing():
    data = workbook([["near"], *[[]] * 20_000, [None] * 16_000 + ["far"]])
    assert content(data).text == "near ¦\n¦ far"


def test_a_sheet_of_over_100_million_cells_is_refused():
    assert refusal(workbook([["wide"] * 10_001, *[["long"]] * 10_000])).status == "too-large"


def test_entities_that_multiply_are_refused():
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(7))
    assert refusal(with_entities(f'<!ENTITY e0 "word ">{levels}', "&e7;")).status == "corrupt"


@pytest.mark.parametrize(
    ("failure", "status"), [(MemoryError, "too-large"), (type("PanicException", (BaseException,), {}), "corrupt")]
)
def test_a_failing_library_gives_a_status(monkeypatch, failure, status):
    def fail(*_):
        raise failure

    monkeypatch.setattr(rtf, "read", fail)
    assert refusal(BUILDERS["rtf"](TEXT)).status == status


def mutated(data, chance):
    start, end = sorted(chance.randrange(len(data) + 1) for _ in range(2))
    damage = chance.choice(["truncate", "flip", "splice"])
    if damage == "truncate":
        return data[:end]
    if damage == "splice":
        at = chance.randrange(len(data) + 1)
        return data[:at] + data[start:end] + data[at + chance.randrange(20) :]
    flipped = bytearray(data)
    for _ in range(chance.randint(1, 8)):
        flipped[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    return bytes(flipped)


def mutated_inside(data, chance):
    """Damage to a ZIP file stops at its checksums, and would never reach the reader."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(list(parts))
    return zipped(parts | {name: mutated(parts[name], chance)})


@pytest.mark.parametrize("format", BUILDERS)
def test_a_damaged_file_gives_tidy_text_or_a_status(format):
    data, chance = BUILDERS[format](TEXT), random.Random(format)
    for attempt in range(120):
        damage = mutated_inside if data.startswith(b"PK") and attempt % 2 else mutated
        try:
            text = content(damage(data, chance)).text
        except UnreadableError as error:
            assert error.status in ("corrupt", "no-text", "unsupported", "encrypted", "too-large")
            assert error.format and error.detail.isprintable()
        else:
            assert text and text == tidy(text)
