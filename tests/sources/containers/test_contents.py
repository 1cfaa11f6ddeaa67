import bz2
import errno
import gzip
import hashlib
import io
import lzma
import random
import zipfile
import zlib
from datetime import UTC, datetime

import pytest

from dedup.extract.paragraphs import tidy
from dedup.model.documents import Entry, Kind, Status
from dedup.settings import ReadSettings
from dedup.sources.containers.contents import read_parts, unread_part
from dedup.sources.containers.wikis.export import ExportRole
from tests.sources import builders
from tests.sources.builders import PNG, zipped


def parts(data, read_as="", **settings):
    return list(
        read_parts(Entry("/a", "/", len(data), read_as=read_as), io.BytesIO(data), "digest", ReadSettings(**settings))
    )


def statuses(data, **settings):
    return {part.member: part.status for part, _ in parts(data, **settings)}


def noise(size):
    return random.Random(size).randbytes(size // 2).hex()


def test_a_plain_file_is_one_part():
    ((part, text),) = parts(b"Order  the parts.")
    assert (part.format, part.member, part.digest, part.size, text) == ("txt", "", "digest", 17, "Order the parts.")


def test_members_have_their_own_name_size_digest_and_date():
    inner = zipped({"b.md": "*Inner* text"})
    found = parts(zipped({"docs\\a.txt": "Outer", "in.zip": inner, "__MACOSX/._a.txt": "x", "docs/Thumbs.db": "x"}))
    assert {part.member: text for part, text in found} == {"docs/a.txt": "Outer", "in.zip!/b.md": "Inner text"}
    part = found[-1][0]
    assert (part.kind, part.size, part.digest) == (Kind.FILE, 5, hashlib.sha256(b"Outer").hexdigest())
    assert part.dated == datetime(2024, 3, 1, 12, tzinfo=UTC).timestamp()


def test_a_word_file_is_a_document_loose_or_zipped():
    import docx

    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("Close the valve.")
    document.save(saved)
    with zipfile.ZipFile(saved) as package:
        reordered = zipped({name: package.read(name) for name in reversed(package.namelist())})
    for data in (saved.getvalue(), reordered, zipped({"a": reordered})):
        assert [(part.format, text) for part, text in parts(data)] == [("docx", "Close the valve.")]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_of_one_name_are_all_read():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("a.txt", "a.txt", "/a.txt", "a.txt (2)"):
            archive.writestr(name, "Text")
    assert len(statuses(buffer.getvalue())) == 4


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Übersicht März.txt", "Größe.txt"], "cp850"),
        (["Résumé.txt", "報告.txt"], "utf-8"),
        (["Отчет о продажах за январь.txt", "Договор поставки оборудования.txt"], "cp866"),
        (["会議の議事録について.txt", "新しい製品のご案内.txt"], "cp932"),
    ],
)
def test_names_in_legacy_encodings_are_decoded(names, encoding):
    raw = {str(number) * len(name.encode(encoding)): name.encode(encoding) for number, name in enumerate(names)}
    data = zipped(dict.fromkeys(raw, "Text"))
    for placeholder, name in raw.items():
        data = data.replace(placeholder.encode(), name)
    assert set(statuses(data)) == set(names)


def test_the_unicode_path_field_names_a_member():
    info, name = zipfile.ZipInfo("X.txt"), "Ω.txt".encode()
    field = b"\x01" + zlib.crc32(b"\xea.txt").to_bytes(4, "little") + name
    info.extra = b"\x75\x70" + len(field).to_bytes(2, "little") + field
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(info, "Text")
    assert list(statuses(buffer.getvalue().replace(b"X.txt", b"\xea.txt"))) == ["Ω.txt"]


def patch_first_record(data, offset, value):
    """Change a field in the first record of the central directory."""
    start = data.index(b"PK\x01\x02") + offset
    return data[:start] + value + data[start + len(value) :]


@pytest.mark.parametrize(
    ("offset", "value", "status"),
    [(8, b"\x01", Status.ENCRYPTED), (10, b"\x09", Status.UNSUPPORTED), (16, b"\0\0\0\0", Status.CORRUPT)],
)
def test_one_bad_member_loses_no_other(offset, value, status):
    data = patch_first_record(zipped({"a.txt": "First", "b.txt": "Second"}), offset, value)
    assert statuses(data) == {"a.txt": status, "b.txt": Status.OK}


def test_empty_and_broken_files_still_give_a_part():
    assert statuses(b"") == statuses(zipped({})) == statuses(builders.mediawiki({})) == {"": Status.NO_TEXT}
    assert statuses(zipped({"a.txt": "Text"})[:50]) == {"": Status.CORRUPT}
    assert statuses(gzip.compress(b"Not a dump")) == {"": Status.UNSUPPORTED}


def test_a_failing_share_is_not_taken_for_a_damaged_file():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if size == 30:  # a member's header
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    with pytest.raises(OSError, match="Input/output"):
        list(read_parts(Entry("/a", "/"), Failing(zipped({"a.txt": "Text"})), "", ReadSettings()))


def test_media_and_oversized_files_are_not_read():
    def unread(head, size, read_as="", **settings):
        return unread_part(Entry("/a", "/", size, read_as=read_as), head, ReadSettings(**settings))

    assert (unread(PNG, 9).format, unread(PNG, 9).status, unread(PNG, 9).digest) == ("image", Status.UNSUPPORTED, "")
    assert unread(PNG, 9, ExportRole("confluence", "DOC", "1/a.png").encoded()).kind is Kind.ATTACHMENT
    assert unread(PNG, 9, ocr=True) is unread(b"Text", 500_000_000) is None
    assert "read.file_mb" in unread(b"Text", 500_000_001).detail
    assert unread(gzip.compress(b"A backup"), 10**9).status is Status.TOO_LARGE
    for head in (zipped({"a": ""}), builders.mediawiki({}), gzip.compress(builders.mediawiki({}))):
        assert unread(head, 10**9) is None
        assert "read.export_mb" in unread(head, 10**11).detail


@pytest.mark.parametrize(
    ("files", "settings", "refused"),
    [
        ({"big": noise(20_000)}, {"file_mb": 0.01}, "big"),
        ({"big": noise(20_000)}, {"unpacked_mb": 0.01}, "big"),
        ({"b": noise(6_000), "c": noise(6_000)}, {"export_mb": 0.01}, "c"),
        ({"b.zip": zipped({"c.zip": zipped({"d": "Text"})})}, {"nesting": 2}, "b.zip!/c.zip"),
        ({"b.zip": zipped(dict.fromkeys("xyz", "Text"))}, {"members": 4}, "b.zip"),
    ],
)
def test_what_passes_a_limit_is_refused_and_names_the_setting(files, settings, refused):
    found = {part.member: part for part, _ in parts(zipped({"a.txt": "Text"} | files), **settings)}
    assert (found["a.txt"].status, found[refused].status) == (Status.OK, Status.TOO_LARGE)
    assert f"read.{next(iter(settings))}" in found[refused].detail


def test_a_member_that_unpacks_beyond_reason_is_refused_unread():
    data = patch_first_record(zipped({"a.txt": "a" * 10_000}), 24, (400_000_000).to_bytes(4, "little"))
    assert statuses(data) == {"a.txt": Status.TOO_LARGE}


def test_members_that_overlap_are_refused():
    data = zipped({"a.txt": "Text", "b.txt": "Text"})
    assert statuses(patch_first_record(data, 20, len(data).to_bytes(4, "little"))) == {"": Status.CORRUPT}


def test_nested_archives_and_compressed_dumps_share_one_allowance():
    inner = zipped({"a.txt": "word " * 100_000})
    found = statuses(zipped({f"{number}.zip": inner for number in range(5)}), unpacked_mb=1.2)
    assert list(found.values()) == [Status.OK] * 2 + [Status.TOO_LARGE] * 3
    dump = bz2.compress(builders.mediawiki({1: ("Page", "a" * 3_000_000)}))
    assert statuses(dump, unpacked_mb=1) == {"": Status.TOO_LARGE}


PAGES = {
    1: ("Boiler", "<p>Close [[the|a]] <b>valve</b> {note}first{note} ''now'' **here** &amp; {{x|y=z}} ((so))</p>" * 3),
    2: ("Pump", '<ac:link><ri:page ri:content-title="Boiler"/></ac:link>\n{|\n|a||b\n|}\n<code>x</code> <![CDATA[y]]>'),
}
DUMP = builders.mediawiki(PAGES)
SAMPLES = {
    **{kind: (zipped(build(PAGES), method=zipfile.ZIP_STORED), "") for kind, build in builders.EXPORTS.items()},
    "nested": (zipped({"a.zip": zipped({"b.txt": "Text " * 50}), "c.txt": "More"}), ""),
    "entities": (builders.confluence_xml(PAGES)["entities.xml"].encode(), ""),
    **{pack.__module__: (pack(DUMP), "") for pack in (bytes, gzip.compress, bz2.compress, lzma.compress)},
    **{
        f"page in {markup}": (text.encode(), ExportRole("wiki", "", "1", markup).encoded())
        for markup, text in [
            ("confluence-html", builders.confluence_html(PAGES)["DOC/Pump_2.html"]),
            ("notion-html", list(builders.notion_html(PAGES).values())[1]),
            *((markup, PAGES[1][1] + PAGES[2][1]) for markup in ("confluence-storage", "confluence-wiki", "dokuwiki")),
            *((markup, PAGES[1][1] + PAGES[2][1]) for markup in ("mediawiki", "notion-markdown")),
        ]
    },
}


def mutated(data, chance):
    start, end = sorted(chance.randrange(len(data)) for _ in range(2))
    flipped = data[:start] + bytes([data[start] ^ 1 << chance.randrange(8)]) + data[start + 1 :]
    at = chance.randrange(len(data))
    return chance.choice([data[:end], flipped, flipped, data[:at] + data[start:end] + data[at:]])


@pytest.mark.parametrize("sample", SAMPLES)
def test_damaged_input_always_gives_a_status(sample):
    (data, read_as), chance = SAMPLES[sample], random.Random(sample)
    for _ in range(60):
        found = parts(mutated(data, chance), read_as)
        assert len({part.member for part, _ in found}) == len(found) > 0
        for part, text in found:
            assert (part.status is Status.OK) == bool(text) != bool(part.detail)
            assert text == tidy(text)


@pytest.mark.parametrize("kind", builders.EXPORTS)
def test_an_export_with_one_damaged_file_gives_a_status(kind):
    files, chance = builders.EXPORTS[kind](PAGES), random.Random(kind)
    for _ in range(40):
        name = chance.choice(sorted(files))
        content = files[name].encode() if isinstance(files[name], str) else files[name]
        assert parts(zipped(files | {name: mutated(content, chance), "attachments/1/2/1": "Text"}))
