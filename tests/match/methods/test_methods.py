"""What holds for every method, through the real scan."""

import openpyxl
import pytest

from dedup.errors import UsageError
from dedup.match.methods import METHODS
from dedup.model.findings import CROWD
from tests.match.scorers import skip_unless_available
from tests.prose import letter, prose

TOPICS = """
Knead flour, yeast, salt and warm water into dough, let it rise overnight, shape two loaves, and bake them until their
crust turns golden brown.

Replace worn brake pads, check tyre pressure, top up engine oil, and have a mechanic inspect the exhaust before
driving your car across the mountains.

Violins, cellos, oboes and trumpets rehearse the symphony every evening, while their conductor marks tempo changes in
the score ahead of next week's big concert.

Astronomers measured light from distant galaxies through an orbiting telescope, and found supernova remnants, black
holes and vast clouds of hydrogen where young stars form.

Prune roses in early spring, spread compost around their roots, water seedlings daily, and keep slugs away from
lettuce with copper tape along each bed.

The striker scored twice after halftime, the goalkeeper saved a penalty, and cheering fans filled the stadium as their
football club won the league title.

Nurses record blood pressure, change wound dressings, give antibiotics to feverish patients, and call a surgeon
whenever symptoms worsen on the hospital ward at night.

Roman legions built roads, forts and aqueducts throughout Gaul, collected tribute from conquered tribes, and marched
home when rival emperors began fighting over the throne.

Investors sold bonds as inflation climbed, the central bank raised interest rates again, and mortgage lenders warned
that house prices might fall sharply next year.
""".strip().split("\n\n")


@pytest.fixture(params=METHODS)
def method(request):
    skip_unless_available(request.param)
    return request.param


def test_near_copies_form_a_group_and_the_summary_names_the_scale(drive, method):
    drive.put("a.txt", prose(1, 600))
    drive.put("copy.txt", prose(1, 600))
    drive.put("edited.txt", prose(1, 588))
    drive.put("other.txt", "Boil the potatoes for twenty minutes, drain them, and mash them with butter and milk. " * 2)
    result = drive.scan(method=method)
    relations = drive.relations(result)
    assert relations.pop(("a.txt", "copy.txt")) == "identical"
    assert relations.keys() == {("a.txt", "edited.txt"), ("copy.txt", "edited.txt")}
    assert set(relations.values()) <= {"duplicate", "similar"}
    assert result.summary["groups"] == 1
    assert METHODS[method].scale in {
        cell for row in openpyxl.load_workbook(drive.report)["Summary"].values for cell in row
    }


def test_a_crowd_of_letters_is_listed_against_one(drive, method):
    for number in range(CROWD + 10):
        drive.put(f"{number}.txt", letter(number, 180 if method == "semantic" else 480))
    result = drive.scan(method=method)
    assert (result.pairs.crowd.sum(), result.summary["groups"]) == (CROWD + 9, 1)
    assert len(result.pairs) < 2 * (CROWD + 10)  # each may also have its closest neighbour


@pytest.mark.parametrize("text", ["", "the of and to in " * 10])
def test_a_corpus_with_nothing_to_weigh(drive, method, text):
    drive.put("a.txt", text)
    assert drive.scan(method=method).pairs.empty


def test_notes_under_one_disclaimer_are_a_series_unless_it_is_ignored(drive, method):
    for at, topic in enumerate(TOPICS):
        drive.put(f"{at}.txt", f"{topic}\n{prose('disclaimer', 300)}")
    result = drive.scan(method=method)
    assert (set(result.pairs.relation), set(result.review.role)) == ({"same-form"}, {"record"})
    assert (result.summary["groups"], result.summary["open_rows"]) == (1, 0)
    assert drive.scan(method=method, ignore_text=[prose("disclaimer", 300)]).pairs.empty


def test_the_default_scan_imports_no_other_method(drive):
    drive.put("a.txt", prose(1))
    prelude = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    imported = set(drive.run("scan", drive.root, prelude=prelude).stdout.split())
    assert imported & {f"dedup.match.methods.{name}" for name in METHODS} == {"dedup.match.methods.cosine"}
    assert not imported & {"gensim", "onnxruntime", "tokenizers", "huggingface_hub"}


def test_a_missing_extra_is_named_before_the_scan_starts(drive, monkeypatch):
    monkeypatch.setattr("dedup.match.methods.find_spec", lambda name: None)
    with pytest.raises(UsageError, match="word2vec needs the 'semantic' extra"):
        drive.scan(method="word2vec")
    assert not (drive.home / ".dedup").exists()
