"""The table of methods of comparison.

Each is a module here, imported only when it is chosen. It has `build(inputs) -> Scorer`. One that loads a model also
has `check(settings)`, which refuses a wrong one before the scan, and may have `notices(settings, documents)`.
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import NamedTuple

from dedup.errors import UsageError, missing_extra
from dedup.model.documents import Document
from dedup.model.features import MIN_WORDS, SHINGLE_CHARACTERS
from dedup.model.findings import Scan
from dedup.settings import MatchSettings


class Method(NamedTuple):
    name: str
    scale: str
    duplicate: float
    similar: float
    floor: float  # `dedup calibrate` draws pairs from here up
    min_words: int = MIN_WORDS
    min_characters: int = 0
    rough: bool = False  # its score is an estimate, which chance can move into another band
    by_meaning: bool = False  # its matches are `reworded`, unless their words are nearly the same too
    packages: tuple[str, ...] = ()  # what it imports from the `semantic` extra

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name}")


_METHODS = [
    Method("cosine", "TF-IDF cosine", duplicate=0.95, similar=0.90, floor=0.65),
    Method("euclidean", "1 − Euclidean distance / √2, on TF-IDF", duplicate=0.78, similar=0.68, floor=0.45),
    Method("manhattan", "1 − relative Manhattan distance, on TF-IDF", duplicate=0.94, similar=0.87, floor=0.60),
    Method("minhash", "Jaccard similarity of shingles", duplicate=0.90, similar=0.70, floor=0.45,
           min_words=1, min_characters=SHINGLE_CHARACTERS),
    Method("simhash", "SimHash: 1 − Hamming distance / 64", duplicate=0.95, similar=0.86, floor=0.75, rough=True),
    Method("semantic", "cosine of sentence embeddings, squared for long texts", duplicate=1.0, similar=0.76, floor=0.55,
           min_words=1, by_meaning=True, packages=("onnxruntime", "tokenizers", "huggingface_hub")),
    Method("word2vec", "cosine of averaged word vectors, squared for long texts", duplicate=1.0, similar=0.80,
           floor=0.55, min_words=1, by_meaning=True, packages=("gensim",)),
]  # fmt: skip
METHODS = {method.name: method for method in _METHODS}
DEFAULT_METHOD = METHODS["cosine"]


def chosen_method(settings: MatchSettings) -> Method:
    """Return the method that the settings name, with the bands that they give it."""
    if settings.method not in METHODS:
        raise UsageError(f"There is no method '{settings.method}'. Choose from {', '.join(METHODS)}.")
    method = METHODS[settings.method]
    duplicate = settings.duplicate or max(method.duplicate, settings.similar or 0)
    similar = settings.similar or min(method.similar, duplicate)
    if similar > duplicate:
        raise UsageError(f"The band 'similar' ({similar}) must not lie above 'duplicate' ({duplicate}).")
    return method._replace(duplicate=duplicate, similar=similar)


def method_of(scan: Scan) -> Method:
    """Return the method that a scan used, with the bands that it used."""
    return METHODS[method_name(scan)]._replace(duplicate=scan.duplicate, similar=scan.similar)


def method_name(scan: Scan) -> str:
    section = scan.settings.get("match")
    return section.get("method", "cosine") if isinstance(section, dict) else "cosine"


def cosine_bands(settings: MatchSettings) -> Method:
    """Return the cosine method and its bands, for `check` and `compare`, which use it whatever the scans use."""
    return chosen_method(settings) if settings.method == "cosine" else DEFAULT_METHOD


def check_method(method: Method, settings: MatchSettings) -> None:
    """Refuse a missing extra, model or file. A model is downloaded here."""
    if not all(map(find_spec, method.packages)):
        raise missing_extra("semantic", f"The method {method.name}")
    if hasattr(method.module, "check"):
        method.module.check(settings)


def method_notices(method: Method, settings: MatchSettings, documents: Sequence[Document]) -> list[str]:
    return method.module.notices(settings, documents) if hasattr(method.module, "notices") else []
