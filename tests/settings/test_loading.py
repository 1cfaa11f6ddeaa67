import re
from pathlib import Path

import pytest
from msgspec.structs import fields

from dedup.errors import UsageError
from dedup.settings import Settings
from dedup.settings.durations import parse_duration
from dedup.settings.loading import load_settings
from dedup.settings.schema import Origin

TEMPLATE = Path(__file__).parents[2] / "config" / "dedup.toml"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "etc").mkdir()

    def load(text, encoding="utf-8", **flags):
        (tmp_path / "etc/dedup.toml").write_bytes(text.encode(encoding))
        return load_settings(Path("etc/dedup.toml"), flags)

    return load


def test_flags_win_and_paths_are_relative_to_where_they_were_written(load, tmp_path):
    settings = load(
        "sources = ['a']\nout = 'r'\n[match]\nsimilar = 0.8\nduplicate = 0.9", out="o", match={"similar": 0.7}
    )
    assert (settings.sources, settings.state) == ((str(tmp_path / "etc/a"),), str(tmp_path / "etc/.dedup"))
    assert (settings.out, settings.match.similar, settings.match.duplicate) == (str(tmp_path / "o"), 0.7, 0.9)


def test_a_section_and_one_of_its_settings_can_both_be_given(load):
    match = load("", **{"match.method": "minhash", "match": {"similar": 0.7}}).match
    assert (match.method, match.similar) == ("minhash", 0.7)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_type_it(load, encoding):
    text = "Sources = 'Verträge und Beschlüsse'\r\nEXPORT = 'CSV, json'\r\n"
    text += "stop-after = '6h'\r\n[Match]\r\nsimilar = '0.8'\r\n"
    settings = load(text, encoding)
    assert Path(settings.sources[0]).name == "Verträge und Beschlüsse"
    assert (settings.export, settings.stop_after, settings.match.similar) == (("csv", "json"), "6h", 0.8)


@pytest.mark.parametrize(
    "text, message",
    [
        ("soruces = []", "no setting 'soruces'. Did you mean 'sources'"),
        ("similar = 0.8", "Did you mean 'similar' under [match]"),
        ("[match]\nsimilar = 90", "'match.similar' is wrong. Expected a number <= 1"),
        ("workers = 'many'", "'workers' is wrong. Expected a whole number"),
        ("export = ['xml']", "cannot be 'xml'"),
        ("after_scan = 'mail -s x'", "a list in [brackets]"),
        ('sources = ["C:\\Users"]', "single quotes"),
        ('sources = ["C:\\temp"]', "single quotes"),
        ("[match", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        load(text)


def test_a_quote_folder_is_known_under_the_sources_spelling(load, tmp_path):
    (tmp_path / "real/HR").mkdir(parents=True)
    (tmp_path / "share").symlink_to("real")
    settings = load("sources = ['../share']\n[folders]\nquote = ['../real/HR']")
    assert str(tmp_path / "share/HR") in settings.folders.quote


def test_the_template_shows_every_setting_and_changes_none(load):
    template = TEMPLATE.read_text(encoding="utf-8")
    assert load(template) == load("")
    sections = [Settings, *(field.type for field in fields(Settings) if hasattr(field.type, "__struct_fields__"))]
    sections.remove(Origin)
    missing = [
        name
        for it in sections
        for name in it.__struct_fields__
        if name != "origin" and not re.search(rf"(?m)^#? ?\[*(\w+\.)?{name}\b", template)
    ]
    assert not missing


def test_every_example_in_the_template_is_valid(load):
    examples = re.sub(r"(?m)^#(?=\S)", "", TEMPLATE.read_text(encoding="utf-8"))
    assert load(examples).review.reviewers


@pytest.mark.parametrize("text, seconds", [("6h", 21_600), ("1h 30MIN", 5_400), ("1,5 hours", 5_400), ("0.2s", 0.2)])
def test_lengths_of_time(text, seconds):
    assert parse_duration(text) == seconds


def test_a_length_of_time_needs_its_unit():
    with pytest.raises(UsageError, match="with a unit"):
        parse_duration("6")
