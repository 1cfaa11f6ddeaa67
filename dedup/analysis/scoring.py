"""Giving the chosen method what it needs from outside `match`: texts, and a model or word vectors."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from importlib import import_module
from importlib.util import find_spec

from scipy.sparse import csr_matrix

from dedup.analysis.vectors import Trimmed
from dedup.errors import missing_extra
from dedup.index import Index
from dedup.index.texts import text_of
from dedup.match.methods import Method
from dedup.match.scorer import Derive, Inputs, Space, Spread
from dedup.model.documents import Document, Status
from dedup.model.tasks import Job
from dedup.settings import Matching

_TRIAL_WORDS = 100


def check_method(settings: Matching, method: Method) -> None:
    """Refuse a missing extra, model or file before the scan starts. A model is downloaded here."""
    if not all(map(find_spec, method.packages)):
        raise missing_extra("semantic", f"The method {settings.method}")
    if settings.method == "semantic":
        from dedup.match.methods.sentence_model import sentence_model

        sentence_model(settings.model)
    elif settings.method == "word2vec" and settings.word_vectors:
        from dedup.match.methods.word_vector_file import read_word_vectors

        read_word_vectors(settings.word_vectors, _TRIAL_WORDS)


def mark_too_few_characters(index: Index, documents: Iterable[Document], least: int) -> None:
    for document in documents:
        if document.words < least and document.status is Status.OK and len(text_of(index, document.body)) < least:
            document.status = Status.TOO_SHORT
            document.detail = f"Under {least} characters are too few to score. Exact copies of it are still found."


def method_notices(settings: Matching, documents: Iterable[Document]) -> list[str]:
    if settings.method != "semantic" or settings.model:
        return []
    foreign = sum(document.status is Status.OK and document.language not in ("", "en") for document in documents)
    notice = (
        f"Documents in other languages than English: {foreign:,}. The default model reads only English, and finds "
        "unrelated texts alike in other languages. Name a multilingual one with --model."
    )
    return [notice] if foreign else []


def space_of(
    trimmed: Trimmed, vectors: csr_matrix, settings: Matching, method: Method, derive: Derive, spread: Spread
) -> Space:
    corpus = trimmed.corpus
    inputs = Inputs(vectors, corpus.vocabulary, corpus.words, spread, derive, partial(_text_jobs, trimmed))
    if settings.method == "semantic":
        from dedup.match.methods.sentence_model import sentence_model

        inputs = inputs._replace(embeddings=sentence_model(settings.model).embeddings)
    elif settings.method == "word2vec" and settings.word_vectors:
        from dedup.match.methods.word_vector_file import read_word_vectors

        inputs = inputs._replace(word_vectors=partial(read_word_vectors, settings.word_vectors))
    return import_module(method.module).build(inputs)


def _text_jobs(trimmed: Trimmed) -> list[Job]:
    """A little boilerplate stays in, as it does in the vectors. Results are cached by it, and would not last."""
    return [
        Job((row,), (trimmed.boilerplate_of(row) if much else b"", trimmed.ignored))
        for row, much in enumerate(trimmed.worth_trimming.tolist())
    ]
