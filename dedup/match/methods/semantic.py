"""Sentence embeddings of whole texts."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from dedup.match.dense import MeaningSpace
from dedup.match.methods.sentence_model import EMBEDDING, STORED_AS, sentence_model
from dedup.match.scorer import Inputs
from dedup.model.documents import Document, Status
from dedup.model.tasks import Job
from dedup.settings import Matching


def check(settings: Matching) -> None:
    sentence_model(settings.model)


def build(inputs: Inputs) -> MeaningSpace:
    model = sentence_model(inputs.settings.model)
    found = inputs.derive(EMBEDDING, [Job(job.texts, (*job.arguments, model)) for job in inputs.text_jobs()])
    size = max((len(own) for own in found if own), default=STORED_AS().itemsize)
    vectors = np.frombuffer(b"".join(own or bytes(size) for own in found), STORED_AS)
    rows = vectors.reshape(len(found), size // vectors.itemsize).astype(np.float32)
    return MeaningSpace(rows, inputs.words)


def notices(settings: Matching, documents: Iterable[Document]) -> list[str]:
    if settings.model:
        return []
    foreign = sum(document.status is Status.OK and document.language not in ("", "en") for document in documents)
    notice = (
        f"Documents in other languages than English: {foreign:,}. The default model reads only English, and finds "
        "unrelated texts alike in other languages. Name a multilingual one with --model."
    )
    return [notice] if foreign else []
