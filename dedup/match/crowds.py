"""Joining a corpus in which thousands of texts may all match, without listing or even visiting each of their pairs.

A crowd is more than CROWD documents that match one of them, its hub. Each is paired with the hub only.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dedup.match.corpus import Scored, joined
from dedup.match.scorer import Scorer
from dedup.model.arrays import Flags, Integers
from dedup.model.findings import CROWD
from dedup.text.sets import firsts

_THRONG = 500  # texts; the members of larger crowds meet those of other such crowds only through the hubs
_FUTILE_HUBS = 20  # tried in a row without drawing a crowd; after twice as many, the rest is left to the join


class Joined(NamedTuple):
    pairs: Scored
    abridged: Flags  # per pair: it stands for others too
    hubs: Integers  # per row: its crowd's hub, or itself


def join_with_crowds(
    scorer: Scorer, clans: Integers, copies: Integers, threshold: float, best_first: Callable[[Integers], Integers]
) -> Joined:
    """`copies` counts the documents of each row, and `best_first` puts rows in keeper order."""
    rows = np.arange(copies.size)
    hubs = rows.copy()
    spokes = []
    for clan in _large_clans(clans, copies):
        for crowd in _crowds(scorer, best_first(clan), copies, threshold):
            hubs[crowd.b] = crowd.a
            spokes.append(crowd)

    in_throng = (np.bincount(hubs, minlength=rows.size)[hubs] > _THRONG) & (hubs != rows)
    found = scorer.pairs(rows[~in_throng], None, threshold)
    if in_throng.any():
        found = joined([found, scorer.pairs(rows[in_throng], rows[~in_throng], threshold)])
    others, abridged = _thinned(found.where(hubs[found.a] != hubs[found.b]), hubs, copies)
    pairs = joined([others, *spokes])
    return Joined(pairs, np.concatenate([abridged, np.ones(pairs.a.size - abridged.size, bool)]), hubs)


def _large_clans(clans: Integers, copies: Integers) -> list[Integers]:
    """The rows of each clan that has several texts and over CROWD documents."""
    rows, sizes = np.argsort(clans, kind="stable"), np.bincount(clans)
    ends = np.cumsum(sizes)
    large = np.flatnonzero((np.bincount(clans, copies) > CROWD) & (sizes > 1))
    return [rows[ends[clan] - sizes[clan] : ends[clan]] for clan in large]


def _crowds(scorer: Scorer, rows: Integers, copies: Integers, threshold: float) -> list[Scored]:
    crowds, futile = [], 0
    while rows.size > 1 and copies[rows].sum() > CROWD and futile < 2 * _FUTILE_HUBS:
        if futile == _FUTILE_HUBS:  # the best keepers are odd variants, so try those that are like an ordinary member
            ordinary = np.full(rows.size, rows[rows.size // 2])
            rows = rows[np.argsort(scorer.scores(ordinary, rows) < threshold, kind="stable")]
        hub, rows = np.full(rows.size - 1, rows[0]), rows[1:]
        scored = Scored(hub, rows, scorer.scores(hub, rows))
        matching = scored.score >= threshold
        if copies[hub[0]] + copies[rows[matching]].sum() > CROWD:
            crowds.append(scored.where(matching))
            rows, futile = rows[~matching], 0
        else:
            futile += 1
    return crowds


def _thinned(pairs: Scored, hubs: Integers, copies: Integers) -> tuple[Scored, Flags]:
    """Where a text or crowd matches over CROWD documents of a crowd, keep one pair: the hub's, or else the best."""
    low, high = np.minimum(hubs[pairs.a], hubs[pairs.b]), np.maximum(hubs[pairs.a], hubs[pairs.b])
    on_hubs = (hubs[pairs.a] == pairs.a).astype(int) + (hubs[pairs.b] == pairs.b)
    order = np.lexsort((pairs.b, pairs.a, -pairs.score, -on_hubs, high, low))
    pairs, begins = pairs.where(order), firsts((low * hubs.size + high)[order])
    link = np.cumsum(begins) - 1
    too_many = (np.bincount(link, np.maximum(copies[pairs.a], copies[pairs.b])) > CROWD) & (np.bincount(link) > 1)
    kept = begins | ~too_many[link]
    return pairs.where(kept), too_many[link][kept]
