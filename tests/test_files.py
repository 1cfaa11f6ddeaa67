import pytest

from dedup.files import atomic_write, printable
from dedup.sources.names import within


@pytest.mark.parametrize(
    "name, place, inside",
    [
        ("/share/HR/pay.docx", "/share/HR/", True),
        ("/share/HR", "/share/HR", True),
        ("/share/HR.zip!/pay.docx", "/share/HR.zip", True),
        ("/share/HRM/pay.docx", "/share/HR", False),
        ("/share/HR;old/pay.docx", "/share/HR", False),
        ("https://example.com/Secret?id=1", "https://example.com:443/secret/", True),
        ("https://example.com/geh%C3%A4lter/2024", "https://EXAMPLE.com/Gehälter", True),
        ("https://example.com/secretary", "https://example.com/secret", False),
        ("https://example.com.test/", "https://example.com", False),
    ],
)
def test_within(name, place, inside):
    assert within(name, [place]) is inside


def test_undecodable_names_are_spelled_out():
    assert printable("caf\udce9 é") == "caf\\xe9 é"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "report"
    target.write_text("old")
    with pytest.raises(OSError, match="full"), atomic_write(target) as temporary:
        temporary.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
