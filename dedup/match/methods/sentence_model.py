"""A sentence model in ONNX format: finding its files, and embedding texts with it."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from dedup.errors import UsageError
from dedup.files import printable
from dedup.match.dense import unit_rows
from dedup.model.arrays import Floats, Integers
from dedup.model.tasks import CachedTask
from dedup.text.trimming import own_text

STORED_AS = np.float16  # moves a score by less than 0.001
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # the fastest first
_CHUNK_TOKENS = 254
_MOST_CHUNKS = 1_000  # of a longer text, this many are taken at even steps, which keeps it within the time limit


class SentenceModel(NamedTuple):
    network: str
    tokenizer: str
    digest: str  # of both files, so that a replaced model's embeddings are not used again


def sentence_model(name: str) -> SentenceModel:
    """Find a model by its folder or its name on Hugging Face, and try it out, so that it will not fail in mid-scan."""
    name = name or DEFAULT_MODEL
    paths = _in_folder(Path(name)) if os.path.exists(name) else _from_hub(name)
    digest = hashlib.sha256()
    for path in paths:
        with open(path, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    model = SentenceModel(*paths, digest.hexdigest())
    try:
        _encoder(model).encode("A first sentence.")
    except Exception as error:  # neither library has a class for all of its errors
        raise UsageError(
            f"The model {printable(name)} cannot embed sentences: {' '.join(str(error).split())[:300].rstrip('.')}. "
            f"Name an ONNX export of a sentence-transformers model, such as {DEFAULT_MODEL}."
        ) from None
    return model


def embedding(text: str, ignored: Sequence[str], model: SentenceModel) -> bytes:
    return _encoder(model).encode(own_text(text, ignored)).astype(STORED_AS).tobytes()


EMBEDDING = CachedTask("embedding", embedding, bytes)


class _Encoder:
    def __init__(self, model: SentenceModel) -> None:
        tokenizer = Tokenizer.from_file(model.tokenizer)
        tokenizer.truncation = tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        framed, bare = self._tokenizer.encode("a").ids, self._ids("a")
        at = framed.index(bare[0])
        self._before, self._after = framed[:at], framed[at + len(bare) :]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # there is a worker for each core
        options.log_severity_level = 4  # errors arrive as exceptions too
        self._session = onnxruntime.InferenceSession(model.network, options, providers=["CPUExecutionProvider"])

    def encode(self, text: str) -> Floats:
        """Embed a text as the mean of equal chunks. Each runs alone, as batches change a quantised model's results."""
        ids = self._ids(text)
        if not ids:
            return np.zeros(0)
        chunks = np.array_split(np.array(ids), -(-len(ids) // _CHUNK_TOKENS))
        sample = chunks[:: -(-len(chunks) // _MOST_CHUNKS)]
        return unit_rows(np.array([self._embed_chunk(chunk) for chunk in sample])).mean(axis=0)

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids

    def _embed_chunk(self, chunk: Integers) -> Floats:
        ids = np.array([[*self._before, *chunk, *self._after]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {port.name: given[port.name] for port in self._session.get_inputs()})[0]
        return output.reshape(-1, output.shape[-1]).mean(axis=0)


_encoder = lru_cache(maxsize=1)(_Encoder)


def _in_folder(folder: Path) -> tuple[str, str]:
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    if network is None or not (folder / _TOKENIZER).is_file():
        raise UsageError(
            f"{printable(str(folder))} is not a model's folder. "
            f"That holds {_TOKENIZER}, and model.onnx or onnx/model.onnx."
        )
    return str(network), str(folder / _TOKENIZER)


def _from_hub(name: str) -> tuple[str, str]:
    """Return a model's files, downloaded only if not cached: later scans need no network, and scores do not drift."""
    from huggingface_hub import hf_hub_download

    for cached in (True, False):
        with suppress(OSError, ValueError):
            tokenizer = hf_hub_download(name, _TOKENIZER, local_files_only=cached)
            for network in _NETWORKS:
                with suppress(OSError):
                    return hf_hub_download(name, network, local_files_only=cached), tokenizer
    raise UsageError(
        f"The model '{printable(name)}' is no folder here, and could not be fetched from Hugging Face with its "
        f"{_TOKENIZER} and onnx/model.onnx. Check the name and the connection, or copy the model to a folder and name "
        "that with --model. The method word2vec needs no download."
    )
