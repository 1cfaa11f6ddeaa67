"""Sentence embeddings of whole texts."""

from collections.abc import Iterable

import numpy as np

from dedup.match.dense import DenseScorer
from dedup.match.methods.sentence_model import EMBEDDING, STORED_AS, sentence_model
from dedup.match.scorer import ScorerInputs
from dedup.model.documents import Document, Status
from dedup.model.tasks import Job
from dedup.settings import MatchSettings


def check(settings: MatchSettings) -> None:
    sentence_model(settings.model)


def build(inputs: ScorerInputs) -> DenseScorer:
    model = sentence_model(inputs.settings.model)
    found = inputs.compute(EMBEDDING, [Job(job.texts, (*job.arguments, model)) for job in inputs.text_jobs()])
    size = max((len(own) for own in found if own), default=STORED_AS().itemsize)
    vectors = np.frombuffer(b"".join(own or bytes(size) for own in found), STORED_AS)
    rows = vectors.reshape(len(found), size // vectors.itemsize).astype(np.float32)
    return DenseScorer(rows, inputs.words)


def notices(settings: MatchSettings, documents: Iterable[Document]) -> list[str]:
    if settings.model:
        return []
    foreign = sum(document.status is Status.OK and document.language not in ("", "en") for document in documents)
    notice = (
        f"Documents in other languages than English: {foreign:,}. The default model reads only English, and finds "
        "unrelated texts alike in other languages. Name a multilingual one with --model."
    )
    return [notice] if foreign else []
