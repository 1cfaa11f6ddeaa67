"""`dedup compare`: two documents against each other."""

import os
from collections import deque
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dedup.analysis.cache import ResultCache
from dedup.analysis.lookup import matches_of_first
from dedup.analysis.vectors import default_corpus_model, vectors_by_model
from dedup.errors import DedupError, UsageError
from dedup.files import printable
from dedup.findings.dating import Dates
from dedup.findings.descriptions import describe
from dedup.findings.differences import difference
from dedup.findings.judgements import judgements
from dedup.findings.printouts import printout_of
from dedup.findings.relations import Evidence, matching_pair
from dedup.index import has_index, open_index, scans
from dedup.index.scopes import last_scan
from dedup.ingest.unstored import LoadedDocument, load_documents
from dedup.match.corpus import corpus_of
from dedup.match.cosine import cosines
from dedup.match.methods import Method, cosine_bands
from dedup.model.documents import Status
from dedup.model.features import CorpusModel, StoredText
from dedup.model.findings import Pair
from dedup.model.relations import Relation, shown_score
from dedup.settings import Settings
from dedup.workers import Runner
from dedup.workers.runners import runner_for


class Comparison(NamedTuple):
    a: LoadedDocument
    b: LoadedDocument
    relation: Relation | None  # None where a scan would not pair them
    similarity: float
    differences: str  # of b from a
    weights: str  # "index" or "equal"
    judgement: str  # what b is to a; empty without a match

    def as_dict(self) -> dict[str, object]:
        return self._asdict() | {"a": printable(self.a.document.name), "b": printable(self.b.document.name)}


def compare_files(first: str, second: str, settings: Settings) -> Comparison:
    with runner_for(settings) as runner:
        a, b = (_only_document(name, settings, runner) for name in (first, second))
        documents = [a.document, b.document]
        method, corpus_model = cosine_bands(settings.match), _corpus_model(settings)
        pair = matching_pair(documents, 0, 1, Evidence(), method)  # identical ones need no score, nor even a text
        score = 1.0
        if pair is None:
            model = corpus_model or default_corpus_model(settings.match)
            score, pair = _score_and_pair(a, b, model, method, settings.match.contains, runner)
    shown = pair or Pair(0, 1, Relation.SIMILAR, score, difference(a.text, b.text, printout_of(*documents)))
    relation, weights = pair.relation if pair else None, "index" if corpus_model else "equal"
    judgement = judgements(documents, [pair], 1, Dates(documents)).get(0, "") if pair else ""
    return Comparison(a, b, relation, shown_score(score, relation), describe(shown, documents, 1), weights, judgement)


def _score_and_pair(
    a: LoadedDocument, b: LoadedDocument, model: CorpusModel, method: Method, share: float, runner: Runner
) -> tuple[float, Pair | None]:
    documents, stored = [a.document, b.document], [_stored(a), _stored(b)]
    corpus = corpus_of([text.features.arrays for text in stored], [it.words for it in documents])
    compute = ResultCache(None, runner, {-1: stored[0].packed, -2: stored[1].packed}).by_row([-1, -2])
    corpus, vectors = vectors_by_model(corpus, model, compute)
    matches = matches_of_first(corpus, vectors, documents, model.ignored, method, share, compute)
    pair = matching_pair(documents, *matches[0], method) if matches else None
    return float(cosines(vectors, np.array([0]), np.array([1]))[0]), pair


def _only_document(name: str, settings: Settings, runner: Runner) -> LoadedDocument:
    if os.path.isdir(name):
        raise UsageError(f"{printable(name)} is a folder. Name two documents, or use `dedup scan`.")
    documents = load_documents([name], settings, runner)
    loaded = next(documents, None)
    if loaded and loaded.document.name == name and loaded.document.status is Status.OK:
        deque(documents, maxlen=0)  # a mail's attachments, which are compared as its extras
    if loaded is None or next(documents, None):
        raise UsageError(f"{printable(name)} does not hold exactly one document. Name one as PATH!/MEMBER.")
    return loaded


def _stored(loaded: LoadedDocument) -> StoredText:
    document = loaded.document
    if document.status is not Status.OK or isinstance(loaded.stored, str):
        raise DedupError(f"{printable(document.name)} cannot be compared ({document.status}). {document.detail}")
    return loaded.stored


def _corpus_model(settings: Settings) -> CorpusModel | None:
    if not has_index(Path(settings.state)):
        return None
    with open_index(Path(settings.state)) as index:
        return scans.corpus_model_of(index, last_scan(index, settings).scope) if scans.every(index) else None
