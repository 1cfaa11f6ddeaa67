"""The methods of comparison. Each is a module with `build(inputs) -> Space`, imported only when it is chosen."""

from __future__ import annotations

from typing import NamedTuple

from dedup.errors import UsageError
from dedup.model.features import MIN_WORDS
from dedup.settings import Matching


class Method(NamedTuple):
    module: str
    scale: str
    duplicate: float
    similar: float
    min_words: int = MIN_WORDS


METHODS = {
    "cosine": Method("dedup.match.cosine", "TF-IDF cosine", duplicate=0.95, similar=0.90),
}


def chosen_method(settings: Matching) -> Method:
    """The method with the bands that the settings give it."""
    if settings.method not in METHODS:
        raise UsageError(f"There is no method '{settings.method}'. Choose from {', '.join(METHODS)}.")
    method = METHODS[settings.method]
    duplicate = settings.duplicate or max(method.duplicate, settings.similar or 0)
    similar = settings.similar or min(method.similar, duplicate)
    if similar > duplicate:
        raise UsageError(f"The band 'similar' ({similar}) must not lie above 'duplicate' ({duplicate}).")
    return method._replace(duplicate=duplicate, similar=similar)


def cosine_bands(settings: Matching) -> Method:
    """For `check` and `compare`, which score by cosine whatever the scans use."""
    return chosen_method(settings) if settings.method == "cosine" else METHODS["cosine"]
