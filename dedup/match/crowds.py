"""Joining a corpus in which thousands of texts may all match, without listing or even visiting each of their pairs.

A crowd is a part of a cluster: more than CROWD documents around one text, its hub. Each is paired with the hub, which
puts them all in one group. Its pairs with texts outside it are all found.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from dedup.match.corpus import Scored, joined
from dedup.match.scorer import Scorer
from dedup.model.arrays import Flags, Integers
from dedup.model.findings import CROWD
from dedup.text.sets import firsts

_JOINED_WHOLE = 500  # texts; the pairs inside a larger crowd are not even scored
_FUTILE_HUBS = 20  # tried in a row without drawing a crowd; the rest of that cluster is left to the join
AreAlike = Callable[[Integers, Integers], Flags]


class Joined(NamedTuple):
    pairs: Scored  # under the threshold only between a crowd's hub and its members
    abridged: Flags  # per pair: it stands for others too
    hubs: Integers  # per row: its crowd's hub, or itself


def join_with_crowds(
    scorer: Scorer,
    clusters: Integers,
    are_alike: AreAlike,
    copies: Integers,
    threshold: float,
    best_first: Callable[[Integers], Integers],
) -> Joined:
    """`copies` counts the documents of each row, and `best_first` puts rows in keeper order."""
    hubs, to_hub = np.arange(copies.size), np.ones(copies.size)
    crowds = [
        crowd
        for cluster in _large_clusters(clusters, copies)
        for crowd in _crowds(scorer, are_alike, best_first(cluster), copies, threshold)
    ]
    for crowd in crowds:
        hubs[crowd.b], to_hub[crowd.b] = crowd.a, crowd.score

    found = _all_pairs(scorer, copies.size, [crowd for crowd in crowds if crowd.b.size > _JOINED_WHOLE], threshold)
    inside = hubs[found.a] == hubs[found.b]
    between, abridged = _thinned(found.where(~inside), hubs, copies)
    # Two members that are far closer to each other than to the hub are more than two of a kind: a contract and its PDF.
    close = found.where(inside & (2 * (1 - found.score) < 1 - np.maximum(to_hub[found.a], to_hub[found.b])))
    pairs = joined([between, _closest_of_each(close), *crowds])
    flags = np.zeros(pairs.a.size, bool)
    flags[: abridged.size], flags[pairs.a.size - sum(crowd.b.size for crowd in crowds) :] = abridged, True
    return Joined(pairs, flags, hubs)


def _large_clusters(clusters: Integers, copies: Integers) -> list[Integers]:
    """List the rows of each cluster that has several texts and over CROWD documents."""
    rows, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    ends = np.cumsum(sizes)
    large = np.flatnonzero((np.bincount(clusters, copies) > CROWD) & (sizes > 1))
    return [rows[ends[cluster] - sizes[cluster] : ends[cluster]] for cluster in large]


def _crowds(
    scorer: Scorer, are_alike: AreAlike, rows: Integers, copies: Integers, threshold: float
) -> Iterator[Scored]:
    """Yield a cluster's crowds, each as the pairs of its hub. The rows come in keeper order."""

    def around(row: int) -> tuple[Scored, Flags]:
        """Score a text against all, and flag those in its band or, if these are many texts, all that are alike."""
        scored = Scored(np.full(rows.size, row), rows, scorer.scores(np.full(rows.size, row), rows))
        in_band = (scored.score >= threshold) | (rows == row)
        alike = in_band.copy()
        alike[~in_band] = are_alike(scored.a[~in_band], rows[~in_band])
        return scored, alike if np.count_nonzero(alike) > CROWD else in_band

    futile = 0
    while rows.size > 1 and copies[rows].sum() > CROWD and futile < _FUTILE_HUBS:
        # The hub is the best keeper among the ordinary members. The best of all may be an odd variant.
        to_ordinary, near = around(rows[rows.size // 2])
        in_band = to_ordinary.score >= threshold
        hub = rows[in_band if copies[rows[in_band]].sum() > CROWD else near][0]
        scored, members = around(hub)
        if copies[rows[members]].sum() > CROWD and np.count_nonzero(members) > 1:
            yield scored.where(members & (rows != hub))
            futile = 0
        else:
            futile += 1
        rows = rows[~members]


def _all_pairs(scorer: Scorer, size: int, large: list[Scored], threshold: float) -> Scored:
    """Find every pair, except between two members of one large crowd."""
    waiting, found = np.ones(size, bool), []
    for crowd in large:
        waiting[crowd.b] = False
        found.append(scorer.pairs(crowd.b, np.flatnonzero(waiting), threshold))
    return joined([*found, scorer.pairs(np.flatnonzero(waiting), None, threshold)])


def _closest_of_each(pairs: Scored) -> Scored:
    """Keep each text's best pair."""
    rows, order = np.concatenate([pairs.a, pairs.b]), np.tile(np.arange(pairs.a.size), 2)
    ranked = np.lexsort((order, -np.tile(pairs.score, 2), rows))
    return pairs.where(np.unique(order[ranked][firsts(rows[ranked])]))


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
