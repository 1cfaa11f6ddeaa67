import gzip
import pickle

import numpy as np
import pytest

from dedup.errors import UsageError
from tests.prose import prose

pytest.importorskip("gensim")

VECTORS = {
    "</s>": [0, 0, 0, 1],
    "Cheap": [1, 0, 0, 0],
    "cheap": [0, 0, 0, 1],
    "inexpensive": [0.9, 0.1, 0, 0],
    "cheap_shot": [0, 0, 1, 0],
    "cars": [0, 1, 0, 0],
    "automobiles": [0.1, 0.9, 0, 0],
    "soup": [0, 0, 1, 0],
}
HEADER = f"{len(VECTORS)} 4\n".encode()
LINES = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in VECTORS.items()).encode()
BINARY = b"".join(word.encode() + b" " + np.array(vector, "<f4").tobytes() for word, vector in VECTORS.items())
FILES = {
    "text.vec": HEADER + LINES,
    "windows.txt": (HEADER + LINES).replace(b"\n", b"\r\n"),
    "glove.txt": LINES,
    "binary.bin": HEADER + BINARY,
    "binary.bin.gz": gzip.compress(HEADER + BINARY),
}


def scan_with(drive, name, content):
    (drive.home / name).write_bytes(content)
    return drive.scan(method="word2vec", word_vectors=name)


@pytest.mark.parametrize("name", FILES)
def test_the_users_vectors_pair_synonyms_and_unknown_words_match_nothing(drive, name):
    for at, title in enumerate(["Cheap cars", "Inexpensive automobiles", "Soup", "Billige Autos", "Teure Suppe"]):
        drive.put(f"{at}.txt", title)
    assert drive.relations(scan_with(drive, name, FILES[name])) == {("0.txt", "1.txt"): "reworded"}


@pytest.mark.parametrize("content", [pickle.dumps(VECTORS), b"", b"Some notes\nof mine\n", HEADER + BINARY[:30]])
def test_other_files_are_refused_before_the_scan_starts(drive, content):
    with pytest.raises(UsageError, match="cannot be read as word vectors"):
        scan_with(drive, "vectors.model", content)
    assert not (drive.home / ".dedup").exists()


def test_a_missing_file_is_named(drive):
    with pytest.raises(UsageError, match=r"There is no file .*gone\.bin"):
        drive.scan(method="word2vec", word_vectors="gone.bin")


def test_training_gives_the_same_scores_whatever_the_files_are_called(drive):
    paths = [drive.put(f"{at}.txt", prose(at // 2) + "\n" + prose(f"own {at}", 72)) for at in range(8)]
    first = drive.fresh_scan("first", method="word2vec", similar=0.3, contains=1.0).pairs
    for at, path in enumerate(paths):
        path.rename(path.with_name(f"renamed {9 - at}.txt"))
    second = drive.fresh_scan("second", method="word2vec", similar=0.3, contains=1.0).pairs
    assert list(first.relation) == ["reworded"] * 4
    assert sorted(first.similarity) == sorted(second.similarity)
