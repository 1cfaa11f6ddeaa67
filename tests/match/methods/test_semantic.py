import shutil

import pytest

from dedup.errors import UsageError
from tests.match.scorers import skip_unless_available

sentence_model = pytest.importorskip("dedup.match.methods.sentence_model")

BREAD = "Knead the flour and yeast into a dough, and bake the loaf until it is brown. " * 20
CARS = "A mechanic replaces the brake pads and changes the engine oil of the car. " * 40
MUSIC = "The orchestra rehearses a symphony for violins and trumpets before the concert. " * 40


@pytest.fixture
def titles(drive):
    skip_unless_available("semantic")
    drive.put("a.txt", "Effective weight loss methods")
    drive.put("b.txt", "Best weight reduction strategies")
    drive.put("c.txt", "Quarterly tax filing deadlines")
    return drive


def test_titles_that_mean_the_same_are_reworded_and_never_advised_for_removal(titles):
    result = titles.scan(method="semantic")
    assert titles.relations(result) == {("a.txt", "b.txt"): "reworded"}
    assert set(result.review.advice) == {"check the differences"}


def test_a_second_scan_embeds_nothing_and_needs_no_network(titles, monkeypatch):
    first, encoded = titles.scan(method="semantic"), []
    monkeypatch.setattr(sentence_model._Encoder, "encode", lambda self, text: encoded.append(text))
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("It used the network."))
    assert titles.scan(method="semantic").pairs.equals(first.pairs)
    assert set(encoded) == {"A first sentence."}


def test_the_whole_text_counts_and_not_only_its_opening(drive):
    skip_unless_available("semantic")
    drive.put("a.txt", BREAD + CARS)
    drive.put("b.txt", BREAD + MUSIC)
    assert "reworded" not in drive.relations(drive.scan(method="semantic")).values()


def test_a_model_is_loaded_from_a_folder(titles):
    model, folder = sentence_model.sentence_model(""), titles.home / "model"
    folder.mkdir()
    shutil.copyfile(model.network, folder / "model.onnx")
    shutil.copyfile(model.tokenizer, folder / "tokenizer.json")
    assert titles.relations(titles.scan(method="semantic", model=str(folder))) == {("a.txt", "b.txt"): "reworded"}


def test_other_languages_get_a_notice_under_the_default_model(titles):
    titles.put("d.txt", "Die Rechnung ist bis zum Ende des Monats zu zahlen, und wir bitten um eine kurze Antwort.")
    (notice,) = titles.scan(method="semantic").summary["notices"]
    assert "reads only English" in notice


@pytest.mark.parametrize(
    ("files", "message"),
    [([], "is not a model's folder"), (["model.onnx", "tokenizer.json"], "cannot embed sentences")],
)
def test_a_bad_folder_is_refused_before_the_scan_starts(drive, files, message):
    for name in files:
        drive.put(name, b"not a model")
    with pytest.raises(UsageError, match=message):
        drive.scan(method="semantic", model=str(drive.root))
    assert not (drive.home / ".dedup").exists()


def test_a_model_that_cannot_be_fetched_is_named(drive, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(UsageError, match="'nobody/nothing' is no folder here, and could not be fetched"):
        drive.scan(method="semantic", model="nobody/nothing")
